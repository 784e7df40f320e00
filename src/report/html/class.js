// Sorts and filters the table of students, which is whole without this.
"use strict";

const table = /** @type {HTMLTableElement} */ (document.getElementById("class"));
const search = /** @type {HTMLInputElement} */ (document.getElementById("search"));
const filter = /** @type {HTMLSelectElement} */ (document.getElementById("filter"));
const rows = [...table.tBodies[0].rows];
const headings = [...table.tHead.rows[0].cells];
const collator = new Intl.Collator(undefined, { numeric: true });

/** @returns {void} */
function applyFilter() {
  const words = search.value.trim().toLowerCase();
  for (const row of rows) {
    const tagged = !filter.value || row.dataset.tags.split(" ").includes(filter.value);
    row.hidden = !tagged || !row.cells[0].textContent.toLowerCase().includes(words);
  }
  const shown = rows.filter((row) => !row.hidden).length;
  document.getElementById("shown").textContent =
    shown === rows.length ? `${shown}` : `${shown} of ${rows.length}`;
}

/** @param {number} column @returns {void} */
function sortBy(column) {
  const sign = headings[column].ariaSort === "ascending" ? -1 : 1;
  for (const heading of headings) heading.ariaSort = null;
  headings[column].ariaSort = sign > 0 ? "ascending" : "descending";
  /** @type {(a: string, b: string) => number} */
  const compare = column === 0 ? collator.compare : (a, b) => Number(a) - Number(b);
  rows.sort((a, b) => sign * compare(a.cells[column].dataset.key, b.cells[column].dataset.key));
  table.tBodies[0].replaceChildren(...rows);
}

headings.forEach((heading, column) => heading.addEventListener("click", () => sortBy(column)));
search.addEventListener("input", applyFilter);
filter.addEventListener("change", applyFilter);
for (const button of document.querySelectorAll(".fault")) {
  button.addEventListener("click", () => {
    filter.value = button.getAttribute("data-check");
    applyFilter();
    filter.focus();
  });
}
