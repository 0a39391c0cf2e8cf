// The list under the seed box: completions from the graph, or the templates of a sentence.

import { $, call, element, say } from "./calls.js";

const PAUSE_MS = 90;
let offered = [];
let chosen = -1;
let answered = Promise.resolve();
let asked = 0;

export function offer(suggestions) {
  asked += 1;
  offered = suggestions;
  const items = suggestions.map(({ template, note }, place) =>
    element(
      "li",
      { id: `suggestion-${place}`, role: "option", onclick: () => take(place) },
      element("code", {}, template),
      element("span", { className: "muted" }, note),
    ),
  );
  $("suggestions").replaceChildren(...items);
  $("suggestions").hidden = !items.length;
  $("seed").ariaExpanded = String(items.length > 0);
  choose(-1);
}

function choose(place) {
  chosen = place;
  const items = [...$("suggestions").children];
  items.forEach((item, at) => (item.ariaSelected = String(at === place)));
  items[place]?.scrollIntoView({ block: "nearest" });
  $("seed").setAttribute("aria-activedescendant", items[place]?.id ?? "");
}

function take(place) {
  $("seed").value = offered[place].text;
  $("seed-form").requestSubmit();
}

/** One question at a time: on a large graph, one for each key would hold up the search. */
async function ask(mine) {
  if (mine !== asked) return;
  try {
    const { suggestions } = await call("suggest", { text: $("seed").value });
    if (mine === asked) offer(suggestions);
  } catch (error) {
    if (mine === asked) say("error", error.message);
  }
}

$("seed").oninput = () => {
  say("error", "");
  choose(-1);
  const mine = ++asked;
  setTimeout(() => (answered = answered.then(() => ask(mine))), PAUSE_MS);
};
$("seed").onblur = () => offer([]);
$("suggestions").onmousedown = (event) => event.preventDefault(); // the box keeps the focus
$("seed").onkeydown = (event) => {
  if (!offered.length || event.isComposing) return;
  const keys = {
    ArrowDown: () => choose((chosen + 1) % offered.length),
    ArrowUp: () => choose(chosen > 0 ? chosen - 1 : offered.length - 1),
    Escape: () => offer([]),
  };
  if (chosen >= 0) {
    keys.Enter = () => take(chosen);
    keys.Tab = () => {
      $("seed").value = offered[chosen].text;
      offer([]);
    };
  }
  if (!keys[event.key]) return;
  event.preventDefault();
  event.stopPropagation();
  keys[event.key]();
};
