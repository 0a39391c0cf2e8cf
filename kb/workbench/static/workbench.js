// What the user does, and the loop that keeps the page up to date while the search goes on.

import { $, call, say } from "./calls.js";
import { isSelected, markSelected, paint, ruleItems } from "./painting.js";
import { offer } from "./suggestions.js";

const PAGE = { rules: 50, matches: 40 };
// While counts come in, the list is drawn no more often than it can be read.
const REPAINT_MS = 600;

const view = { event: "", premise: "", hypothesis: "", graph: false, ...PAGE };
let shown = { events: {} };
let paintedAt = 0;
let pressing = false;
let awaitedDownload = null;
let searching = false;
let queue = Promise.resolve();

/** Run things one after another, so that quick keys act on the rules that they were meant for. */
function inTurn(work, alert = "error") {
  queue = queue.then(work).catch((error) => say(alert, error.message));
  return queue;
}

async function look({ read = true, quietly = false } = {}) {
  const asked = JSON.stringify(view);
  const answer = await call("view", { ...view, read });
  const early = answer.busy && performance.now() - paintedAt < REPAINT_MS;
  if (asked !== JSON.stringify(view) || (quietly && early)) return;
  // A list that is replaced between press and release would lose the click.
  if (quietly && pressing) return;
  shown = answer;
  paintedAt = performance.now();
  paint(shown, view);
  if (shown.busy) keepSearching();
  else awaitedDownload?.click();
}

async function keepSearching() {
  if (searching) return;
  searching = true;
  while (shown.busy) {
    await inTurn(() =>
      look({ quietly: true }).catch((error) => {
        shown.busy = false;
        throw error;
      }),
    );
  }
  searching = false;
}

// Events and their seeds

function open(name) {
  Object.assign(view, { event: name, premise: "", hypothesis: "" }, PAGE);
  history.replaceState(null, "", name ? `#${encodeURIComponent(name)}` : "/");
  $("rule-pane").scrollTop = $("match-pane").scrollTop = 0;
  say("error", "");
  return look();
}

function switchTo(name) {
  $("seed").value = shown.events[name] ?? "";
  $("name").value = name;
  if (!name) $("seed").focus();
  return open(name);
}

$("seed-form").onsubmit = (event) => {
  event.preventDefault();
  offer([]);
  const [text, name] = [$("seed").value, $("name").value];
  if (!text.trim()) return;
  inTurn(async () => {
    const answer = await call("event", { event: view.event, text, name });
    if (answer.suggestions) {
      $("seed").focus();
      return offer(answer.suggestions);
    }
    await open(answer.event);
    focusRules();
  });
};

$("events").onclick = ({ target }) => {
  if (!target.matches("button")) return;
  inTurn(async () => {
    if (target.id !== "remove") return switchTo(target.value);
    const others = Object.keys(shown.events).filter((name) => name !== view.event);
    await call("remove", { event: view.event });
    return switchTo(others[0] ?? "");
  });
};

for (const button of document.querySelectorAll("[data-seed]")) {
  button.onclick = () => {
    $("seed").value = button.dataset.seed;
    $("seed-form").requestSubmit();
  };
}

$("settings").onchange = () => {
  if (!$("settings").reportValidity()) return;
  const settings = { depth: $("depth").valueAsNumber, min_confidence: $("min-confidence").valueAsNumber };
  inTurn(() => call("settings", settings).then(() => look()));
};

// Rules and verdicts

const focusRules = () => $(view.graph ? "graph" : "rules").focus({ preventScroll: true });
const reveal = () => markSelected(view)?.scrollIntoView({ block: "nearest", inline: "nearest" });

function select({ premise = "", hypothesis = "" }) {
  Object.assign(view, { premise, hypothesis, matches: PAGE.matches });
  $("match-pane").scrollTop = 0;
  reveal();
}

/** Draw the selected rule's matches, unless another key has moved on meanwhile. */
let moves = 0;
function choose(find) {
  const mine = ++moves;
  inTurn(async () => {
    const item = find();
    if (item) select(item.dataset);
    if (mine === moves) await look({ read: false });
  });
}

function neighbour(step) {
  const items = ruleItems(view);
  const place = items.findIndex((item) => isSelected(item, view)) + step;
  if (place >= view.rules && shown.more_rules) view.rules += PAGE.rules;
  return items[Math.max(0, Math.min(place, items.length - 1))];
}

$("rule-pane").onclick = ({ target }) => {
  const item = target.closest(".rule, .node");
  if (item) choose(() => item);
};

const VERBS = new Map([[true, "Accepted"], [false, "Rejected"], [null, "Cleared the verdict on"]]);

const judge = (accepted) =>
  inTurn(async () => {
    const { premise, hypothesis } = view;
    if (!premise) return say("status", "Select a rule first.");
    if (premise === hypothesis) return say("status", "The seed itself takes no verdict.");
    const next = neighbour(1);
    await call("verdict", { premise, hypothesis, accepted });
    say("error", "");
    say("status", `${VERBS.get(accepted)} ${premise} → ${hypothesis}`);
    if (accepted !== null && next && !next.matches(".struck")) select(next.dataset);
    await look({ read: false });
    reveal();
  });

const undo = () =>
  inTurn(async () => {
    if (!shown.undo) return say("status", "There is no verdict to undo.");
    const claim = await call("undo");
    say("status", `Undid the verdict on ${claim.premise} → ${claim.hypothesis}`);
    select(claim);
    await look();
    reveal();
  });

const change = (values) => inTurn(() => Object.assign(view, values()) && look({ read: false }));

$("accept").onclick = () => judge(true);
$("reject").onclick = () => judge(false);
$("clear").onclick = () => judge(null);
$("undo").onclick = undo;
$("as-list").onclick = () => change(() => ({ graph: false }));
$("as-graph").onclick = () => change(() => ({ graph: true }));
$("more-rules").onclick = () => change(() => ({ rules: view.rules + 2 * PAGE.rules }));
$("more-matches").onclick = () => change(() => ({ matches: view.matches + 2 * PAGE.matches }));

// Documents and downloads

$("add-text").onclick = () => $("paste").showModal();
$("cancel").onclick = () => $("paste").close();
$("paste-form").onsubmit = (event) => {
  event.preventDefault();
  event.submitter.disabled = true;
  inTurn(async () => {
    await call("paste", { text: $("text").value }).finally(() => (event.submitter.disabled = false));
    $("text").value = "";
    say("paste-error", "");
    $("paste").close();
    await look();
    if (view.event) focusRules();
    else $("seed").focus();
  }, "paste-error");
};

for (const link of document.querySelectorAll("[data-waits]")) {
  link.onclick = (event) => {
    if (shown.busy) event.preventDefault();
    if (shown.busy || awaitedDownload) say("status", shown.busy ? "The download starts when the search ends." : "");
    awaitedDownload = shown.busy ? link : null;
  };
}

// Keys

const KEYS = {
  ArrowDown: () => choose(() => neighbour(1)),
  ArrowUp: () => choose(() => neighbour(-1)),
  j: () => KEYS.ArrowDown(),
  k: () => KEYS.ArrowUp(),
  a: () => judge(true),
  r: () => judge(false),
  c: () => judge(null),
  u: undo,
  g: () => change(() => ({ graph: !view.graph })).then(focusRules),
  n: () => inTurn(() => switchTo("")),
  t: () => $("paste").showModal(),
  "/": () => $("seed").select(),
  Escape: () => choose(() => $("rule-all")),
};

document.onkeydown = (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || $("paste").open) return;
  if (target.matches("input")) {
    if (key === "Escape") focusRules();
    return;
  }
  const scrolls = key.startsWith("Arrow") && $("match-pane").contains(target);
  if (!KEYS[key] || scrolls) return;
  event.preventDefault();
  // A key that is held down moves through the rules, and must not judge them all.
  if (!event.repeat || /^(Arrow|j|k)/.test(key)) KEYS[key]();
};
document.onpointerdown = () => (pressing = true);
document.onpointerup = document.onpointercancel = document.oncontextmenu = () => void (pressing = false);

inTurn(async () => {
  shown = await call("view", { read: false });
  const names = Object.keys(shown.events);
  const name = names.find((each) => `#${encodeURIComponent(each)}` === location.hash) ?? names[0];
  if (!name) return paint(shown, view);
  await switchTo(name);
  focusRules();
});
