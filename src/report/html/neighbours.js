// Shows the way to the next and previous student, if this page was reached from the class's.
// Only that page knows who they are, so a page that is handed back says nothing of anyone else.
"use strict";

{
  const view = new URLSearchParams(location.hash.slice(1));
  const nav = document.querySelector("nav");
  nav.hidden = !view.has("page");
  for (const link of nav.hidden ? [] : nav.querySelectorAll("a")) {
    const { step } = link.dataset;
    const onward = step ? `&${new URLSearchParams({ from: nav.dataset.stem, step })}` : "";
    link.href = `../${encodeURIComponent(view.get("page"))}#${view}${onward}`;
  }
}
