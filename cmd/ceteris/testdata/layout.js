// Finds what is wrong with the layout of a report, in a window of each of three widths.

const views = [
  { name: "wide", width: 1280, tablesFit: true },
  { name: "phone", width: 390, tablesFit: false }, // there, a table scrolls by itself
  { name: "print", width: 673, tablesFit: true }, // A4, less the page's margins
];

const overlap = (a, b) =>
  Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
  Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 0.25 * Math.min(a.height, b.height, a.width, b.width);

// Whether a reader can see the start of an element, with nothing over it.
function isInView(element) {
  const box = element.getBoundingClientRect();
  return element.contains(element.ownerDocument.elementFromPoint(box.left + 4, (box.top + box.bottom) / 2));
}

function* linkFaults(page) {
  const rows = [...page.querySelector("tr[id]").parentNode.rows];
  for (const row of [rows.at(-1), rows[rows.length >> 1], rows[0]]) {
    row.scrollIntoView();
    row.closest(".scroll").scrollLeft = 1000;
    if (!isInView(row.closest("table").querySelector("th"))) yield `a link to ${row.id} leaves the heads out of view`;
    if (!isInView(row.cells[0])) yield `a link to ${row.id} leaves its first cell out of view`;
  }
}

function* layoutFaults(page, view) {
  const root = page.documentElement;
  if (view.name === "wide") {
    const first = page.querySelector(".answer");
    if (first.querySelector("table")?.getBoundingClientRect().bottom > 800) yield "the first answer is off the screen";
    if (first.querySelector("svg")?.getBoundingClientRect().top > 400) yield "the first picture is off the screen";
    if (!first.querySelector("h3 a")) yield "the first answer has no link to its table";
  }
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
  if (view.name !== "print") yield* linkFaults(page);
  for (const svg of page.querySelectorAll("svg")) {
    const sheet = svg.getBoundingClientRect();
    if (sheet.right > root.clientWidth) yield "a chart is wider than the window";
    if (svg.closest("figure").querySelector("figcaption").getBoundingClientRect().top > sheet.top) {
      yield "a chart's title is below it";
    }
  }
  // Firefox pads the box of each text, so that close lines seem to overlap. The charts are the same in any browser.
  if (view.name === "wide" && !navigator.userAgent.includes("Firefox")) yield* chartFaults(page);
}

// A chart only scales with the window. It is measured at full size, since a browser rounds the boxes of small type.
function* chartFaults(page) {
  for (const figure of page.querySelectorAll("figure")) figure.classList.add("enlarged");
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

async function* allLayoutFaults(name, html) {
  for (const view of views) {
    const inPrint = html.replaceAll("@media screen", "@media speech").replace("@media print", "@media all");
    const frame = await opened(view.name === "print" ? inPrint : html, view.width);
    for (const fault of new Set(layoutFaults(frame.contentDocument, view))) yield `${name}, ${view.name}: ${fault}`;
    frame.remove();
  }
}
