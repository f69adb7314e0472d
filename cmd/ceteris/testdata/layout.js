// Opens each report in frames of three widths, and writes what is wrong with its layout into the page.
// The page that includes this defines `reports`: a name for each report's HTML.

const views = [
  { name: "wide", width: 1300, tablesFit: true },
  { name: "narrow", width: 375, tablesFit: false }, // there, a table scrolls by itself
  { name: "print", width: 673, tablesFit: true }, // A4, less the page's margins
];

const overlap = (a, b) =>
  Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
  Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 0.25 * Math.min(a.height, b.height, a.width, b.width);

function* faults(page, view) {
  const root = page.documentElement;
  for (const details of page.querySelectorAll("details")) details.open = true;
  if (root.scrollWidth > root.clientWidth) yield `the page is ${root.scrollWidth} pixels wide`;
  if (page.querySelector("script:not(#tools), img, link, iframe, i")) yield "a label became markup";
  if (!page.querySelector("svg text") || !page.querySelector("table")) yield "it lacks charts or tables";
  for (const link of page.querySelectorAll("a")) {
    const target = link.getAttribute("href");
    if (target[0] !== "#" || !page.getElementById(target.slice(1))) yield `${target} leads nowhere`;
  }
  for (const table of view.tablesFit ? page.querySelectorAll("table") : []) {
    if (table.offsetWidth > table.parentNode.clientWidth + 1) yield `a table is too wide: ${table.rows[0].innerText}`;
  }
  for (const svg of page.querySelectorAll("svg")) {
    const sheet = svg.getBoundingClientRect();
    const texts = [...svg.querySelectorAll("text")].map((text) => [text.textContent, text.getBoundingClientRect()]);
    for (const [i, [words, box]] of texts.entries()) {
      if (box.left < sheet.left - 1 || box.right > sheet.right + 1 ||
        box.top < sheet.top - 1 || box.bottom > sheet.bottom + 1) {
        yield `"${words}" is cut off`;
      }
      for (const [others, otherBox] of texts.slice(0, i)) {
        if (overlap(box, otherBox)) yield `"${words}" overlaps "${others}"`;
      }
    }
  }
}

const frames = [];
for (const [name, html] of Object.entries(reports)) {
  for (const view of views) {
    const frame = document.createElement("iframe");
    frame.width = view.width;
    frame.srcdoc = view.name === "print"
      ? html.replaceAll("@media screen", "@media speech").replace("@media print", "@media all") : html;
    document.body.append(frame);
    frames.push({ name, view, frame });
  }
}
addEventListener("load", () => {
  const found = frames.flatMap(({ name, view, frame }) =>
    [...new Set(faults(frame.contentDocument, view))].map((fault) => `${name}, ${view.name}: ${fault}\n`));
  document.body.textContent = `${found.join("")}${frames.length} views, ${found.length} faults`;
});
