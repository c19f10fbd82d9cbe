"use strict";
const table = document.getElementById("receipts");
const search = document.getElementById("search");
const rule = document.getElementById("rule");
const more = document.getElementById("more");
const tiles = [...document.querySelectorAll(".tile")];
const page = Number(table.dataset.page);
const receipts = [...table.tBodies].map((body) => ({ body }));
let limit = page;

const isPressed = (tile) => tile.getAttribute("aria-pressed") === "true";

const entities = { "&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&#39;": "'" };
const decoded = (text) => text.replace(/&#?\w+;/g, (entity) => entities[entity] ?? entity);

// The details of a closed receipt are still markup, so all searching is done on that.
function markup({ body }) {
  const details = body.querySelector("noscript")?.textContent ?? body.rows[1].innerHTML;
  return body.rows[0].innerHTML + details;
}

// A receipt's text and rules are gathered when a filter first needs them.
function matches(receipt, verdicts, words) {
  if (verdicts.length && !verdicts.includes(receipt.body.dataset.verdict)) return false;
  if (rule.value) {
    receipt.rules ??= markup(receipt).match(/(?<=<code class="rule">)[^<]*/g) ?? [];
    if (!receipt.rules.map(decoded).includes(rule.value)) return false;
  }
  if (words.length) receipt.text ??= decoded(markup(receipt).replace(/<[^>]*>/g, " ")).toLowerCase();
  return words.every((word) => receipt.text.includes(word));
}

function refresh() {
  const verdicts = tiles.filter(isPressed).map((tile) => tile.value);
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  let found = 0;
  for (const receipt of receipts) {
    const hidden = !matches(receipt, verdicts, words) || ++found > limit;
    if (receipt.body.hidden !== hidden) receipt.body.hidden = hidden;
  }
  more.hidden = found <= limit;
  more.textContent = `Show more (${found - limit} left)`;
  document.getElementById("matches").value = `${found} of ${receipts.length} receipts`;
}

function refilter() {
  limit = page;
  refresh();
}

const rowButtons = () => [...table.querySelectorAll("tbody:not([hidden]) .row button")];

search.addEventListener("input", refilter);
rule.addEventListener("change", refilter);
for (const tile of tiles) {
  tile.addEventListener("click", () => {
    tile.setAttribute("aria-pressed", !isPressed(tile));
    refilter();
  });
}
more.addEventListener("click", () => {
  const first = limit;
  limit *= 2;
  refresh();
  rowButtons()[first].focus();
});
table.addEventListener("click", (event) => {
  const row = event.target.closest(".row");
  if (!row) return;
  const details = row.nextElementSibling;
  const unbuilt = details.querySelector("noscript");
  if (unbuilt) unbuilt.outerHTML = unbuilt.textContent;
  details.hidden = !details.hidden;
  row.querySelector("button").setAttribute("aria-expanded", !details.hidden);
});
table.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step || !event.target.matches(".row button")) return;
  event.preventDefault();
  const buttons = rowButtons();
  buttons[buttons.indexOf(event.target) + step]?.focus();
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === search) return;
  event.preventDefault();
  search.focus();
});
refresh();
