// Sorts and filters the table of students, which is whole without this.
//
// The view is kept after the `#` of the address, so that Back finds it again. A link to a student
// carries it too, with the list that the link is in. That page comes back here to ask who is next
// in the list: it must not know itself.
"use strict";

const table = /** @type {HTMLTableElement} */ (document.getElementById("class"));
const search = /** @type {HTMLInputElement} */ (document.getElementById("search"));
const filter = /** @type {HTMLSelectElement} */ (document.getElementById("filter"));
const rows = [...table.tBodies[0].rows];
const headings = [...table.tHead.querySelectorAll("th")];
const collator = new Intl.Collator(undefined, { numeric: true });
/** The column that the table is sorted by, or -1 for the order of ids. */
let sorted = { column: -1, sign: 1 };

/** In lower case, and without accents. @param {string} text @returns {string} */
function fold(text) {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}

/** Shows the view, and remembers it. @returns {void} */
function show() {
  const { column, sign } = sorted;
  const words = fold(search.value).split(/\s+/);
  /** @type {(a: string, b: string) => number} */
  const compare = column === 0 ? collator.compare : (a, b) => Number(a) - Number(b);
  /** @type {(row: HTMLTableRowElement) => string} */
  const key = (row) => row.cells[column].dataset.key;
  const ordered = column < 0 ? rows : [...rows].sort((a, b) => sign * compare(key(a), key(b)));
  for (const row of rows) {
    const tagged = !filter.value || row.dataset.tags.split(",").includes(filter.value);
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
  const page = decodeURIComponent(location.pathname.split("/").at(-1));
  const view = { page, only: filter.value, find: search.value, column, sign };
  history.replaceState(null, "", `#${new URLSearchParams(view)}`);
}

/** Takes the view from the address, and goes to the student or the neighbour
 * that it asks for. @returns {void} */
function restore() {
  const asked = new URLSearchParams(location.hash.slice(1));
  search.value = asked.get("find") ?? "";
  filter.value = asked.get("only") ?? "";
  filter.selectedIndex = Math.max(filter.selectedIndex, 0);
  const column = Number(asked.get("column") ?? -1);
  sorted = { column: headings[column] ? column : -1, sign: asked.get("sign") === "-1" ? -1 : 1 };
  show();
  const list = document.getElementById(asked.get("list")) ?? table;
  const kind = asked.get("kind");
  const links = [...list.querySelectorAll("a")].filter((link) => link.dataset.kind === kind);
  const from = links.findIndex((link) => link.dataset.stem === asked.get("from"));
  if (from < 0) return;
  const onward = { next: links.slice(from + 1), previous: links.slice(0, from).reverse() };
  const neighbour = onward[asked.get("step")]?.find((link) => !link.closest("[hidden]"));
  if (neighbour) return location.replace(carry(neighbour));
  links[from].scrollIntoView({ block: "center" });
  links[from].focus();
}

/** Makes a link to a student carry the view. @param {HTMLAnchorElement} link @returns {string} */
function carry(link) {
  const place = new URLSearchParams({ list: link.closest("[id]").id, kind: link.dataset.kind });
  link.search = `${location.hash.slice(1)}&${place}`;
  return link.href;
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
    const link = /** @type {Element} */ (target).closest("a[data-stem]");
    if (link) carry(link);
  });
}
addEventListener("hashchange", restore);
restore();
