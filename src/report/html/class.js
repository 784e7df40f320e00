// Sorts and filters the table of students, which is whole without this.
//
// The view is kept after the `#` of the address, so that Back finds it again. A link to a student
// carries it too, and that page comes back here to ask who is next: it must not know itself.
"use strict";

const table = /** @type {HTMLTableElement} */ (document.getElementById("class"));
const search = /** @type {HTMLInputElement} */ (document.getElementById("search"));
const filter = /** @type {HTMLSelectElement} */ (document.getElementById("filter"));
const rows = [...table.tBodies[0].rows];
const headings = [...table.tHead.rows[0].cells];
const collator = new Intl.Collator(undefined, { numeric: true });
/** The column that the table is sorted by, or -1 for the order of ids. */
let sorted = { column: -1, sign: 1 };

/** In lower case, and without accents. @param {string} text @returns {string} */
function fold(text) {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}

/** Shows the view, and remembers it. @returns {HTMLTableRowElement[]} All the rows, in order. */
function show() {
  const { column, sign } = sorted;
  const words = fold(search.value).split(/\s+/);
  /** @type {(a: string, b: string) => number} */
  const compare = column === 0 ? collator.compare : (a, b) => Number(a) - Number(b);
  /** @type {(row: HTMLTableRowElement) => string} */
  const key = (row) => row.cells[column].dataset.key;
  const ordered = column < 0 ? rows : [...rows].sort((a, b) => sign * compare(key(a), key(b)));
  for (const row of rows) {
    const tagged = !filter.value || row.dataset.tags.split(" ").includes(filter.value);
    const name = fold(row.cells[0].textContent);
    row.hidden = !tagged || !words.every((word) => name.includes(word));
  }
  if (ordered.some((row, place) => row.sectionRowIndex !== place)) {
    table.tBodies[0].replaceChildren(...ordered);
  }
  headings.forEach((heading, place) => {
    heading.ariaSort = place !== column ? null : sign > 0 ? "ascending" : "descending";
  });
  const shown = rows.filter((row) => !row.hidden).length;
  document.getElementById("shown").textContent =
    shown === rows.length ? `${shown}` : `${shown} of ${rows.length}`;
  history.replaceState(null, "", `#${view(filter.value, search.value)}`);
  return ordered;
}

/** @param {string} only @param {string} find @returns {URLSearchParams} */
function view(only, find) {
  const page = decodeURIComponent(location.pathname.split("/").at(-1));
  const [column, sign] = [`${sorted.column}`, `${sorted.sign}`];
  return new URLSearchParams({ page, only, find, column, sign });
}

/** Takes the view from the address, and goes on to a neighbour if that asks. @returns {void} */
function restore() {
  const asked = new URLSearchParams(location.hash.slice(1));
  search.value = asked.get("find") ?? "";
  filter.value = asked.get("only") ?? "";
  filter.selectedIndex = Math.max(filter.selectedIndex, 0);
  const column = Number(asked.get("column") ?? -1);
  sorted = { column: headings[column] ? column : -1, sign: asked.get("sign") === "-1" ? -1 : 1 };
  const ordered = show();
  const from = ordered.findIndex((row) => row.dataset.stem === asked.get("from"));
  if (from < 0) return;
  const onward =
    asked.get("step") === "next" ? ordered.slice(from + 1) : ordered.slice(0, from).reverse();
  const link = onward.find((row) => !row.hidden)?.querySelector("a");
  if (link) location.replace(new URL(location.hash, link.href));
}

headings.forEach((heading, column) => {
  heading.addEventListener("click", () => {
    sorted = { column, sign: sorted.column === column ? -sorted.sign : 1 };
    show();
  });
});
search.addEventListener("input", show);
filter.addEventListener("change", show);
for (const button of document.querySelectorAll(".fault")) {
  button.addEventListener("click", () => {
    filter.value = button.getAttribute("data-check");
    show();
    filter.focus();
  });
}
// Focus comes before a link is followed, by key or by any button, in all but Safari.
for (const event of ["focusin", "pointerdown", "click"]) {
  document.addEventListener(event, ({ target }) => {
    const link = /** @type {Element} */ (target).closest("a");
    if (link) link.hash = link.closest("#review") ? `${view("look", "")}` : location.hash;
  });
}
addEventListener("hashchange", restore);
restore();
