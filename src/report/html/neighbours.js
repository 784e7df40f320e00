// Shows the links that are for the staff, if this page was reached from the class's. Only that page
// knows who is next, so a page that is handed back says nothing of anyone else.
"use strict";

{
  const view = new URLSearchParams(location.search);
  const nav = document.querySelector("nav");
  nav.hidden = !view.has("page");
  for (const link of nav.hidden ? [] : document.querySelectorAll("nav a, a[data-page]")) {
    const { step = "", page, place } = link.dataset;
    const onward = new URLSearchParams({ from: nav.dataset.stem, step });
    link.href = page
      ? `${page}?${view}${place ? `#${encodeURIComponent(place)}` : ""}`
      : `../${encodeURIComponent(view.get("page"))}#${view}&${onward}`;
  }
}
