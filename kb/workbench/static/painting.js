// Putting the server's answer on the page. Only its own escaped HTML is ever parsed as HTML.

import { $, element, say } from "./calls.js";

const painted = new Map();
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** Whether a part must be drawn again. One left alone keeps its focus and its selected text. */
function changed(id, content) {
  return painted.get(id) !== content && painted.set(id, content);
}

function paintEvents(events, current) {
  const names = Object.keys(events);
  $("events").hidden = $("downloads").hidden = !names.length;
  if (!changed("events", JSON.stringify([names, current]))) return;
  const hadFocus = $("events").contains(document.activeElement);
  const tab = (name, text, className = "") =>
    element("button", { value: name, className, ariaCurrent: String(name === current) }, text);
  $("events").replaceChildren(...names.map((name) => tab(name, name)), tab("", "+ New event", "quiet"));
  if (current) $("events").append(element("button", { id: "remove", className: "quiet" }, `Remove ${current}`));
  if (hadFocus) $("events").querySelector("[aria-current=true]").focus();
}

export function paint(shown, view) {
  const { documents, sentences, settings, rule } = shown;
  paintEvents(shown.events, view.event);
  say("shelf", documents ? `${counted(documents, "document")}, ${counted(sentences, "sentence")}` : "No documents yet");
  $("undo").hidden = !shown.undo;
  $("undo").title = shown.undo?.join(" → ") ?? "";
  $("welcome").hidden = Boolean(shown.event);
  $("bench").hidden = !shown.event;
  const percent = shown.progress < 1 ? ` ${Math.floor(100 * shown.progress)}%` : "";
  say("searching", shown.busy ? `Searching…${percent}` : "");
  if (!shown.event) return;

  for (const [id, html] of Object.entries(shown.panes)) if (changed(id, html)) $(id).innerHTML = html;
  if (changed("settings", JSON.stringify(settings))) {
    $("depth").value = settings.depth;
    $("min-confidence").value = settings.min_confidence;
  }
  say("hint", shown.hint);
  say("template-count", counted(shown.templates, "template"));
  say("more-rules", shown.more_rules && !view.graph ? `Show more (${shown.more_rules.toLocaleString("en")} left)` : "");
  say("more-matches", shown.more_matches ? `Show more (${shown.more_matches.toLocaleString("en")} left)` : "");
  $("progress").value = shown.progress;
  $("progress").hidden = shown.progress === 1;
  $("rules").hidden = view.graph;
  $("graph").hidden = !view.graph;
  $("as-list").ariaPressed = String(!view.graph);
  $("as-graph").ariaPressed = String(view.graph);
  $("verdicts").hidden = !rule || rule.kind === "seed";
  $("clear").hidden = rule?.accepted === null;
  markSelected(view);
}

/** The rules in the order in which the list, or the graph, shows them. */
export const ruleItems = (view) => [...document.querySelectorAll(view.graph ? "#graph .node" : "#rules .rule")];

export const isSelected = ({ dataset }, view) =>
  (dataset.premise ?? "") === view.premise && (dataset.hypothesis ?? "") === view.hypothesis;

export function markSelected(view) {
  const items = ruleItems(view);
  for (const item of items) item.setAttribute("aria-selected", isSelected(item, view));
  const selected = items.find((item) => isSelected(item, view));
  $("rules").setAttribute("aria-activedescendant", selected?.id ?? "");
  return selected;
}
