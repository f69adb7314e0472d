// Works a report's tools as a reader would, and writes what went wrong into the page.
// The page that includes this defines `report`, the HTML, and `markup`, a label in it.

const frame = document.createElement("iframe");
frame.width = 1300;
frame.srcdoc = report;
document.body.append(frame);

async function* faults(view) {
  const page = view.document;
  const box = page.querySelector("#contrast .table");
  const rows = () => [...box.querySelectorAll("tbody tr[id]")].filter((tr) => tr.offsetHeight > 0);
  const head = (name) => [...box.querySelectorAll("thead th")].find((th) => th.textContent === name);
  const column = (name) => rows().map((tr) => tr.cells[head(name).cellIndex].textContent);
  const differences = () => column("difference").map((text) => Number(text.replace("−", "-")));
  const filter = (words) => {
    box.querySelector("input").value = words;
    box.querySelector("input").dispatchEvent(new Event("input"));
  };
  const saved = (within, label) => new Promise((resolve) => {
    let blob;
    view.URL.createObjectURL = (given) => (blob = given, "blob:saved");
    view.HTMLAnchorElement.prototype.click = function () { resolve({ name: this.download, blob }); };
    [...within.querySelectorAll("button")].find((button) => button.textContent === label).click();
  });
  const all = rows().length;

  filter('"size=10" script');
  if (rows().length !== all / 4) yield `the filter leaves ${rows().length} of ${all} rows`;
  if (column("family").some((family) => family !== markup)) yield `the filter leaves ${column("family")}`;
  filter("");

  for (const sign of [1, -1]) {
    head("difference").click();
    const sorted = differences().every((x, i, xs) => i === 0 || sign * (x - xs[i - 1]) >= 0);
    if (!sorted || rows().length !== all) yield `sorting gives ${differences()}`;
  }
  if (new Set(column("condition")).size !== 2) yield "sorted rows do not say their condition";

  filter("=1+1");
  const csv = await saved(box, "Save CSV");
  const lines = (await csv.blob.text()).trim().split("\n");
  if (!csv.name.endsWith(".csv") || lines.length !== rows().length + 1) yield `${csv.name} has ${lines.length} lines`;
  const written = column("difference").map((text) => text.replace("−", "-").replace("+", ""));
  if (!lines.slice(1).every((line, i) => line.includes(",'=1+1,") && line.includes(`,${written[i]},`))) {
    yield `the CSV is ${lines}`;
  }

  filter("no such row");
  const figure = page.querySelector("#overview figure");
  for (const square of figure.querySelectorAll("a")) {
    const target = page.getElementById(square.getAttribute("href").slice(1));
    const value = /: ([−+]?[\d.]+) \[/.exec(square.querySelector("title").textContent)[1];
    const inRow = target.cells[head("difference").cellIndex].textContent;
    if (inRow !== value) yield `${value} links to ${target.textContent}`;
  }
  view.addEventListener("click", (event) => event.preventDefault()); // a frame's links would lead to its parent
  figure.querySelector("a").dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true }));
  if (rows().length !== all) yield "a square leads to a hidden row";

  const svg = new DOMParser().parseFromString(await (await saved(figure, "Save SVG")).blob.text(), "image/svg+xml");
  if (svg.querySelector("parsererror, script")) yield "the SVG is broken";
  if (!svg.documentElement.textContent.includes(markup)) yield "the SVG lacks its labels";
  const png = await saved(figure, "Save PNG");
  if (png.blob.type !== "image/png" || png.blob.size < 5000) yield `the PNG has ${png.blob.size} bytes`;
  if (page.querySelectorAll("script").length !== 1 || page.querySelector("i")) yield "a label became markup";
}

addEventListener("load", async () => {
  const found = [];
  const waiting = setInterval(() => {}, 10);
  try {
    for await (const fault of faults(frame.contentWindow)) found.push(fault + "\n");
  } catch (error) {
    found.push(error.stack + "\n");
  }
  clearInterval(waiting);
  document.body.textContent = `${found.join("")}${found.length} faults`;
});
