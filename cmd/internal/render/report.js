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

class Table {
  constructor(box) {
    this.table = box.querySelector("table");
    this.heads = [...this.table.tHead.rows[0].cells];
    this.rows = [];
    let heading = null;
    for (const tr of this.table.tBodies[0].rows) {
      if (tr.className === "group") heading = tr;
      else this.rows.push({ tr, heading, group: heading?.textContent ?? "" });
    }
    this.grouped = heading !== null;
    this.count = element("span", "", { role: "status" });
    this.input = element("input", "", {
      type: "search", placeholder: "Filter rows", ariaLabel: "Filter rows", oninput: () => this.filter(),
      title: 'Rows must have every word. In "quotes", it must be a whole label.',
    });
    const title = box.querySelector(".caption b")?.textContent ?? "table";
    const name = title.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 80).replace(/^-|-$/g, "");
    const tools = element("div", "", { className: "tools" });
    tools.append(button("Save CSV", () => save(name + ".csv", this.csv())), this.count);
    if (this.rows.length > 1) {
      tools.prepend(this.input);
      this.heads.forEach((head) => this.sortBy(head));
    }
    this.table.parentNode.before(tools);
  }

  sortBy(head) {
    head.tabIndex = 0;
    head.title = "Sort";
    head.onclick = () => this.sort(head);
    head.onkeydown = (event) => event.key === "Enter" && this.sort(head);
  }

  // Sorting mixes the groups, so each row then names its own.
  ungroup() {
    this.heads.unshift(element("th", "condition"));
    this.heads[1].before(this.heads[0]);
    this.sortBy(this.heads[0]);
    for (const row of this.rows) {
      row.heading?.remove();
      row.tr.prepend(element("td", row.group, { className: row.group.length > 24 ? "long" : "" }));
    }
    this.grouped = false;
  }

  sort(head) {
    if (this.grouped) this.ungroup();
    const sign = head.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    this.heads.forEach((other) => other.removeAttribute("aria-sort"));
    head.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    for (const row of this.rows) row.key = textOf(row.tr.cells[head.cellIndex]);
    const numeric = head.classList.contains("n") || this.rows.every((row) => isNumber(row.key));
    if (numeric) for (const row of this.rows) row.key = numberIn(row.key);
    const blank = (row) => row.key === "";
    const compare = numeric ? (a, b) => (a > b) - (a < b) : collator.compare;
    this.rows.sort((a, b) => blank(a) - blank(b) || sign * compare(a.key, b.key));
    for (const row of this.rows) this.table.tBodies[0].append(row.tr);
  }

  filter() {
    const fold = (text) => withHyphens(text).toLowerCase();
    const words = fold(this.input.value).match(/"[^"]+"|[^\s"]+/g) ?? [];
    for (const row of this.rows) if (row.heading) row.heading.hidden = true;
    for (const row of this.rows) {
      const labels = (row.labels ??= [...row.group.split(", "), ...[...row.tr.cells].map(textOf)].map(fold));
      const has = (word) => (word[0] === '"' ? labels.includes(word.slice(1, -1))
        : labels.some((label) => label.includes(word.replace(/(.),$/, "$1"))));
      row.tr.hidden = !words.every(has);
      if (row.heading && !row.tr.hidden) row.heading.hidden = false;
    }
    this.count.textContent = words.length ? `${this.shown().length} of ${this.rows.length} rows` : "";
  }

  shown() {
    return this.rows.filter((row) => !row.tr.hidden);
  }

  // The rows as they are shown, each with its footnotes.
  csv() {
    const notes = [...this.table.closest(".table").querySelectorAll(".note:has(sup)")].map((p) => textOf(p).trim());
    const notesOf = (tr) => tr.querySelector("sup")?.textContent.split(",").map((n) => notes[n - 1]).join(" ") ?? "";
    const line = (group, cells, note) =>
      [...(this.grouped ? [group] : []), ...[...cells].map(textOf), ...(notes.length ? [note] : [])]
        .map(csvField).join(",") + "\n";
    const lines = this.shown().map((row) => line(row.group, row.tr.cells, notesOf(row.tr)));
    // Excel needs the byte-order mark to read UTF-8.
    return new Blob(["\ufeff", line("condition", this.heads, "notes"), ...lines], { type: "text/csv" });
  }
}

// A chart's links lead nowhere outside the page.
function standalone(svg) {
  const copy = svg.cloneNode(true);
  for (const link of copy.querySelectorAll("a")) link.removeAttribute("href");
  return new XMLSerializer().serializeToString(copy);
}

async function picture(svg) {
  const image = new Image();
  image.src = "data:image/svg+xml," + encodeURIComponent(standalone(svg));
  await image.decode();
  const scale = 300 / 96;
  const canvas = element("canvas", "", { width: image.width * scale, height: image.height * scale });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

for (const figure of document.querySelectorAll("figure")) {
  const svg = figure.querySelector("svg");
  const name = figure.dataset.name;
  const tools = element("div", "", { className: "tools" });
  tools.append(
    button("Save SVG", () => save(name + ".svg", new Blob([standalone(svg)], { type: "image/svg+xml" }))),
    button("Save PNG", async () => save(name + ".png", await picture(svg))));
  figure.append(tools);
}

const tables = new Map([...document.querySelectorAll(".table")].map((box) => [box, new Table(box)]));

// A link must reach its row even where a filter hides it.
addEventListener("click", (event) => {
  const row = document.getElementById(event.target.closest?.("a")?.getAttribute("href")?.slice(1));
  const table = row?.hidden && tables.get(row.closest(".table"));
  if (table) {
    table.input.value = "";
    table.filter();
  }
});
