// Adds sorting, filtering and saving to a page that is complete without them.
// Labels are only ever moved as text, so none can become markup.
"use strict";

function element(tag, text, properties) {
  return Object.assign(document.createElement(tag), { textContent: text }, properties);
}

const button = (text, onclick) => element("button", text, { type: "button", onclick });

function save(name, blob) {
  const link = element("a", "", { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

// A cell's words, without its footnote marks.
const textOf = (cell) => [...cell.childNodes].filter((n) => n.nodeName !== "SUP").map((n) => n.textContent).join("");

const withHyphens = (text) => text.replaceAll("−", "-");

// The first number of a cell, as in −0.43, <0.001, 1,200 or [−∞, +0.3]. A cell without one is blank.
function numberIn(text) {
  const found = /(<?)([-+]?(?:∞|\d+(?:,\d{3})*(?:\.\d+)?(?:e-?\d+)?))/.exec(withHyphens(text));
  if (!found) return "";
  return Number(found[2].replaceAll(",", "").replace("∞", "1e999")) * (found[1] ? 0.5 : 1);
}

const isNumber = (text) => text !== "" && Number.isFinite(Number(withHyphens(text)));
const collator = new Intl.Collator("en", { numeric: true });

// A field that a spreadsheet reads as a number if it is one, and never runs.
function csvField(text) {
  const plain = withHyphens(text).replace(/^\d+(,\d{3})+$/, (count) => count.replaceAll(",", ""));
  if (isNumber(plain)) return plain.replace(/^\+/, "");
  if (/^'*[=+\-@]/.test(text)) text = "'" + text;
  return /[",\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

// A name for a file, made from a title less the metric's direction. No two on a page are the same.
const fileNames = new Map();
function fileName(title) {
  const words = title.replace(/\(\p{L}+ is better\)/u, "").toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["table"];
  const name = words.join("-").slice(0, 120);
  fileNames.set(name, (fileNames.get(name) ?? 0) + 1);
  return fileNames.get(name) > 1 ? `${name}_${fileNames.get(name)}` : name;
}

// The factors of a condition such as n=100, snr=high. A name or a value that has , = or " is in quotes.
function factorsOf(text) {
  const word = String.raw`"(?:[^"\\]|\\.)*"|[^,="]*`;
  const found = [...text.matchAll(new RegExp(`(${word})=(${word})(?:, |$)`, "gy"))];
  return found.map((pair) => pair[0]).join("") === text ? found.map((pair) => [pair[1], pair[2]]) : [];
}

// A shorter table is read more quickly than it is filtered.
const fewestFiltered = 5;

class Table {
  constructor(box) {
    this.body = box.querySelector("tbody");
    this.heads = [...box.querySelectorAll("th")];
    this.inFirstOrder = [...this.body.rows];
    this.notes = [...box.querySelectorAll(".note")].filter((note) => note.querySelector("sup"));
    this.title = (box.querySelector(".caption b") ?? box.closest("section").querySelector("h2 span")).textContent;
    this.condition = box.dataset.condition;
    this.lists = this.inFirstOrder.length < fewestFiltered ? [] : this.heads.flatMap((head) => this.listsFor(head));
    this.count = element("span", "", { role: "status" });
    this.reset = Object.assign(button("Reset", () => this.restore()), { disabled: true });
    const name = fileName(this.title) + ".csv";
    const tools = element("div", "", { className: "tools" });
    tools.append(...this.lists.map((list) => list.select));
    if (this.inFirstOrder.length > 1) {
      tools.append(this.reset);
      for (const head of this.heads) {
        head.replaceChildren(Object.assign(button(head.textContent, null), { title: "Sort" }));
        head.onclick = () => this.sort(head);
      }
    }
    tools.append(button("Save CSV", () => save(name, this.csv())), this.count);
    box.querySelector(".scroll").before(tools);
  }

  // The lists to choose a column's labels from. A column of conditions has one for each factor.
  listsFor(head) {
    if (head.classList.contains("n")) return [];
    const texts = this.inFirstOrder.map((tr) => textOf(tr.cells[head.cellIndex]));
    let columns = [[head.textContent, texts]];
    if (head.textContent === "condition") {
      const known = new Map([...new Set(texts)].map((text) => [text, new Map(factorsOf(text))]));
      if ([...known.values()].every((factors) => factors.size > 0)) {
        const names = new Set([...known.values()].flatMap((factors) => [...factors.keys()]));
        columns = [...names].map((name) => [name, texts.map((text) => known.get(text).get(name) ?? "")]);
      }
    }
    return columns.map(([name, labels]) => ({ name, labels, choices: [...new Set(labels)] }))
      .filter(({ choices }) => choices.length > 1)
      .map((list) => {
        const select = element("select", "", { name: list.name, ariaLabel: list.name, onchange: () => this.filter() });
        select.append(element("option", `${list.name}: all`));
        for (const label of list.choices) select.append(element("option", label || "(blank)"));
        return { ...list, select };
      });
  }

  // Each click on a head goes one step round: ascending, descending, and the first order again.
  sort(head) {
    const next = { null: "ascending", ascending: "descending" }[head.getAttribute("aria-sort")];
    this.unsort();
    if (next) {
      head.setAttribute("aria-sort", next);
      const rows = this.inFirstOrder.map((tr) => ({ tr, key: textOf(tr.cells[head.cellIndex]) }));
      const numeric = head.classList.contains("n") || rows.every((row) => isNumber(row.key));
      if (numeric) for (const row of rows) row.key = numberIn(row.key);
      const blank = (row) => row.key === "";
      const compare = numeric ? (a, b) => (a > b) - (a < b) : collator.compare;
      rows.sort((a, b) => blank(a) - blank(b) || (next === "ascending" ? 1 : -1) * compare(a.key, b.key));
      for (const row of rows) this.body.append(row.tr);
    }
    this.filter();
  }

  unsort() {
    for (const head of this.heads) head.removeAttribute("aria-sort");
    for (const tr of this.inFirstOrder) this.body.append(tr);
  }

  filter() {
    const chosen = this.lists.filter((list) => list.select.selectedIndex > 0);
    for (const [i, tr] of this.inFirstOrder.entries()) {
      tr.hidden = !chosen.every((list) => list.labels[i] === list.choices[list.select.selectedIndex - 1]);
    }
    const needed = new Set(this.shown().flatMap((tr) => this.notesOf(tr)));
    for (const note of this.notes) note.hidden = !needed.has(note);
    this.count.textContent = chosen.length ? `${this.shown().length} of ${this.inFirstOrder.length} rows` : "";
    this.reset.disabled = !chosen.length && !this.heads.some((head) => head.hasAttribute("aria-sort"));
  }

  restore() {
    for (const list of this.lists) list.select.selectedIndex = 0;
    this.unsort();
    this.filter();
  }

  shown() {
    return [...this.body.rows].filter((tr) => !tr.hidden);
  }

  notesOf(tr) {
    return tr.querySelector("sup")?.textContent.split(",").map((number) => this.notes[number - 1]) ?? [];
  }

  // The rows as they are shown. Each has its condition, its footnotes and the table's title, since a file is read
  // far from the page.
  csv() {
    const line = (condition, cells, notes, title) =>
      [...(this.condition ? [condition] : []), ...[...cells].map(textOf), ...(this.notes.length ? [notes] : []), title]
        .map(csvField).join(",") + "\n";
    const lines = this.shown().map((tr) =>
      line(this.condition, tr.cells, this.notesOf(tr).map((note) => textOf(note).trim()).join(" "), this.title));
    // Excel needs the byte-order mark to read UTF-8.
    return new Blob(["\ufeff", line("condition", this.heads, "notes", "table"), ...lines], { type: "text/csv" });
  }
}

// Breaks text into lines that are no wider than a chart.
function linesOf(text, font, width) {
  const ruler = Object.assign(element("canvas", "").getContext("2d"), { font });
  const lines = [];
  for (const word of text.split(" ")) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length && ruler.measureText(longer).width <= width) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}

// A chart as a file of its own: with its title drawn above it, and without links, which would lead nowhere.
function standalone(figure) {
  const [size, leading, margin] = [8, 10, 4]; // in points, as the chart is
  const copy = figure.querySelector("svg").cloneNode(true);
  for (const link of copy.querySelectorAll("a")) link.removeAttribute("href");
  const add = (tag, text, attributes) => {
    const node = Object.assign(document.createElementNS(copy.namespaceURI, tag), { textContent: text });
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    copy.append(node);
  };
  const [, , width, height] = copy.getAttribute("viewBox").split(" ").map(Number);
  const title = figure.querySelector("figcaption").textContent;
  const lines = linesOf(title, `bold ${size}px ${copy.getAttribute("font-family")}`, width - 4 * margin);
  const room = lines.length * leading + 2 * margin;
  add("rect", "", { y: -room, width, height: room, fill: "#ffffff" });
  for (const [i, line] of lines.entries()) {
    add("text", line, { x: margin, y: (i + 1) * leading - room, "font-size": size, "font-weight": "bold" });
  }
  copy.setAttribute("viewBox", `0 ${-room} ${width} ${height + room}`);
  copy.setAttribute("height", `${parseFloat(copy.getAttribute("height")) * (height + room) / height}pt`);
  return new XMLSerializer().serializeToString(copy);
}

// PNG's chunk for 300 dots to the inch, which a canvas does not write: its length, its name "pHYs", 11,811 dots to
// the metre in each direction, and its checksum. It follows the 33 bytes of the signature and the header.
const resolution = new Uint8Array([0, 0, 0, 9, 112, 72, 89, 115, 0, 0, 46, 35, 0, 0, 46, 35, 1, 120, 165, 63, 118]);

async function picture(figure) {
  const image = new Image();
  image.src = "data:image/svg+xml," + encodeURIComponent(standalone(figure));
  await image.decode();
  const scale = 300 / 96;
  const canvas = element("canvas", "", { width: image.width * scale, height: image.height * scale });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  const png = await new Promise((resolve) => canvas.toBlob(resolve));
  return new Blob([png.slice(0, 33), resolution, png.slice(33)], { type: png.type });
}

for (const figure of document.querySelectorAll("figure")) {
  const name = figure.dataset.name;
  const enlarge = button("Enlarge", () => {
    enlarge.textContent = figure.classList.toggle("enlarged") ? "Show the whole chart" : "Enlarge";
  });
  enlarge.className = "enlarge";
  const tools = element("div", "", { className: "tools" });
  tools.append(
    enlarge,
    button("Save SVG", () => save(name + ".svg", new Blob([standalone(figure)], { type: "image/svg+xml" }))),
    button("Save PNG", async () => save(name + ".png", await picture(figure))));
  figure.append(tools);
}

const tables = new Map([...document.querySelectorAll(".table")].map((box) => [box, new Table(box)]));

// A table that is too wide even for a wide window gets the box to scroll in that it has on a phone.
const widths = new ResizeObserver((changes) => {
  for (const box of changes.map((change) => change.target.closest(".table"))) {
    const isCramped = box.querySelector("table").offsetWidth > box.clientWidth;
    requestAnimationFrame(() => box.classList.toggle("cramped", isCramped));
  }
});
for (const box of tables.keys()) for (const part of [box, box.querySelector("table")]) widths.observe(part);

// A link must reach its row even where a filter or a folded table hides it.
addEventListener("click", (event) => {
  const row = document.getElementById(event.target.closest?.("a")?.getAttribute("href")?.slice(1));
  if (row?.hidden) tables.get(row.closest(".table")).restore();
  row?.closest("details")?.setAttribute("open", "");
});
