// Works a report's tools as a reader would.

const buttonIn = (within, label) => [...within.querySelectorAll("button")].find((b) => b.textContent === label);

function saved(view, within, label) {
  return new Promise((resolve) => {
    let blob;
    view.URL.createObjectURL = (given) => (blob = given, "blob:saved");
    view.HTMLAnchorElement.prototype.click = function () { resolve({ name: this.download, blob }); };
    buttonIn(within, label).click();
  });
}

function choose(box, name, label) {
  const select = [...box.querySelectorAll("select")].find((list) => list.name === name);
  select.selectedIndex = [...select.options].findIndex((option) => option.textContent === label);
  select.dispatchEvent(new Event("change"));
}

const shownRows = (box) => [...box.querySelectorAll("tbody tr")].filter((tr) => !tr.hidden);

async function* toolFaults(view) {
  const page = view.document;
  const box = page.querySelector("#contrast .table");
  const rows = () => shownRows(box);
  const heads = [...box.querySelectorAll("th")];
  const head = (name) => heads.find((th) => th.textContent === name);
  const column = (name) => rows().map((tr) => tr.cells[head(name).cellIndex].textContent);
  const differences = () => column("difference").map((text) => Number(text.replace("−", "-")));
  const order = () => rows().map((tr) => tr.id).join();
  const notes = () => [...box.querySelectorAll(".note sup")].filter((n) => n.offsetParent).map((n) => n.textContent);
  const [all, firstOrder, allNotes] = [rows().length, order(), notes().length];

  choose(box, "size", "10"); // and not 1000
  choose(box, "family", markup);
  if (rows().length !== all / 4) yield `the filter leaves ${rows().length} of ${all} rows`;
  if (column("family").some((family) => family !== markup)) yield `the filter leaves ${column("family")}`;
  choose(box, "strategy", "long_".repeat(12));
  const marks = rows().flatMap((tr) => tr.querySelector("sup")?.textContent.split(",") ?? []);
  if (notes().length >= allNotes || `${notes().sort()}` !== `${[...new Set(marks)].sort()}`) {
    yield `rows marked ${marks} have the footnotes ${notes()}`;
  }
  buttonIn(box, "Reset").click();

  const places = () => heads.map((th) => Math.round(th.getBoundingClientRect().left)).join();
  const firstPlaces = places();
  for (const sign of [1, -1]) {
    buttonIn(box, "difference").click();
    const sorted = differences().every((x, i, xs) => i === 0 || sign * (x - xs[i - 1]) >= 0);
    if (!sorted || rows().length !== all) yield `sorting gives ${differences()}`;
    if (places() !== firstPlaces) yield `sorting moves the heads from ${firstPlaces} to ${places()}`;
  }
  if (new Set(column("condition")).size !== 2) yield "sorted rows do not say their condition";
  buttonIn(box, "difference").click();
  if (order() !== firstOrder) yield "a third click does not restore the first order";

  choose(box, "strategy", "=1+1");
  const csv = await saved(view, box, "Save CSV");
  const lines = (await csv.blob.text()).trim().split("\n");
  if (!csv.name.endsWith(".csv") || lines.length !== rows().length + 1) yield `${csv.name} has ${lines.length} lines`;
  const written = column("difference").map((text) => text.replace("−", "-").replace("+", ""));
  if (!lines.slice(1).every((line, i) => line.includes(",'=1+1,") && line.includes(`,${written[i]},`))) {
    yield `the CSV is ${lines}`;
  }

  const figure = page.querySelector("#summary figure");
  const rowOf = (square) => page.getElementById(square.getAttribute("href").slice(1));
  const squares = [...figure.querySelectorAll("a")];
  for (const square of squares) {
    const value = /: ([−+]?[\d.]+) \[/.exec(square.querySelector("title").textContent)[1];
    const inRow = rowOf(square).cells[head("difference").cellIndex].textContent;
    if (inRow !== value) yield `${value} links to ${rowOf(square).textContent}`;
  }
  const stay = (event) => event.preventDefault(); // a frame's links would lead to its parent
  view.addEventListener("click", stay);
  const toHiddenRow = squares.find((square) => rowOf(square).hidden);
  toHiddenRow.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true }));
  view.removeEventListener("click", stay);
  if (rows().length !== all) yield "a square leads to a hidden row";

  yield* savingFaults(view, figure);
  if (page.querySelectorAll("script").length !== 1 || page.querySelector("i")) yield "a label became markup";
}

async function* savingFaults(view, figure) {
  const drawn = async (of) =>
    new DOMParser().parseFromString(await (await saved(view, of, "Save SVG")).blob.text(), "image/svg+xml");
  const svg = await drawn(figure);
  if (svg.querySelector("parsererror, script")) yield "the SVG is broken";
  if (!svg.documentElement.textContent.includes(markup)) yield "the SVG lacks its labels";
  const ranks = await drawn(view.document.querySelector("figure[data-name^=ranks]"));
  const words = [...ranks.querySelectorAll("text")].map((text) => text.textContent).join(" ");
  if (!words.includes("without noise")) yield `the saved diagram says only ${words}`;

  const png = (await saved(view, figure, "Save PNG")).blob;
  const bytes = new DataView(await png.arrayBuffer());
  if (png.type !== "image/png" || png.size < 5000) yield `the PNG has ${png.size} bytes`;
  if (Math.round(bytes.getUint32(41) * 0.0254) !== 300) yield "the PNG has no resolution";
  await createImageBitmap(png); // throws if it is damaged

  const names = [];
  for (const box of view.document.querySelectorAll("section[id^=condition] .table")) {
    const { name, blob } = await saved(view, box, "Save CSV");
    const size = /size=\d+/.exec(box.closest("section").querySelector("h2").textContent)[0];
    const lines = (await blob.text()).trim().split("\n").slice(1);
    if (!name.includes(size.replace("=", "-"))) yield `${name} does not name ${size}`;
    if (!lines.every((line) => line.includes(size))) yield `${name} does not hold its condition`;
    names.push(name);
  }
  if (names.length !== 4 || new Set(names).size !== 4) yield `the tables are saved as ${names}`;
}

// On a phone, in a report of 6 by 6 conditions.
async function* contentsFaults(view) {
  const page = view.document;
  if (page.querySelectorAll("nav details").length !== 6) yield "the contents are not folded";
  const box = page.querySelector("#contrast .table");
  choose(box, "n", "6");
  choose(box, "p", "2");
  if (shownRows(box).length !== 2) yield `one condition has ${shownRows(box).length} rows`;

  const last = page.querySelector("#condition-36");
  view.frameElement.scrollIntoView();
  last.scrollIntoView();
  // Later sections are laid out only once they are in view.
  const isReached = () => isInView(last.querySelector("h2 span"));
  for (let tries = 0; tries < 300 && !isReached(); tries++) await new Promise((resolve) => setTimeout(resolve, 100));
  if (!isReached()) yield "the last condition cannot be reached";

  const chart = page.querySelector("#summary .chart");
  buttonIn(chart.parentNode, "Enlarge").click();
  if (chart.scrollWidth < 600 || page.documentElement.scrollWidth > 390) yield "a chart is not enlarged in its box";
  buttonIn(chart.parentNode, "Show the whole chart").click();
  if (chart.scrollWidth > chart.clientWidth) yield "a chart is not shown whole again";
}
