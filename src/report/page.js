"use strict";
const tree = document.getElementById("tree");
const search = document.getElementById("search");
const rule = document.getElementById("rule");
const all = (selector, within = tree) => [...within.querySelectorAll(selector)];
const tiles = all(".tile", document);
const runs = all(".run").map((element) => ({ element }));

const isPressed = (tile) => tile.getAttribute("aria-pressed") === "true";

function* enclosing(element) {
  while ((element = element.parentElement.closest("details"))) yield element;
}

// A run's text, with its whole path, is gathered when a search first needs it.
function textOf(run) {
  const folders = [...enclosing(run.element)].reverse().map((folder) => folder.querySelector(".name").textContent);
  return (run.text ??= (folders.join("") + run.element.textContent).toLowerCase());
}

function matches(run, verdicts, words) {
  if (verdicts.length && !verdicts.includes(run.element.dataset.verdict)) return false;
  if (rule.value && !run.element.querySelector(".finding:not([hidden])")) return false;
  return words.every((word) => textOf(run).includes(word));
}

function refresh() {
  const verdicts = tiles.filter(isPressed).map((tile) => tile.value);
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  for (const run of runs) run.element.hidden = !matches(run, verdicts, words);
  for (const folder of all(".folder")) {
    folder.hidden = !folder.querySelector(".run:not([hidden])");
    if (verdicts.length || words.length || rule.value) folder.open = true;
  }
  document.getElementById("matches").value = `${all(".run:not([hidden])").length} of ${runs.length} runs`;
}

function showOnlyChosenRule() {
  for (const finding of all(".finding")) finding.hidden = rule.value !== "" && finding.dataset.rule !== rule.value;
  for (const receipt of all(".receipt")) {
    receipt.hidden = rule.value !== "" && !receipt.querySelector(".finding:not([hidden])");
    if (rule.value) receipt.open = true;
  }
  refresh();
}

function showLinkedFinding() {
  const finding = document.getElementById(location.hash.slice(1));
  if (!finding) return;
  for (const details of enclosing(finding)) details.open = true;
  finding.scrollIntoView({ block: "center" });
}

search.addEventListener("input", refresh);
rule.addEventListener("change", showOnlyChosenRule);
window.addEventListener("hashchange", showLinkedFinding);
for (const tile of tiles) {
  tile.addEventListener("click", () => {
    tile.setAttribute("aria-pressed", !isPressed(tile));
    refresh();
  });
}
tree.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step || !event.target.matches("summary")) return;
  event.preventDefault();
  const rows = all("summary").filter((row) => row.checkVisibility());
  rows[rows.indexOf(event.target) + step]?.focus();
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === search) return;
  event.preventDefault();
  search.focus();
});
refresh();
showLinkedFinding();
