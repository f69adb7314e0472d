// Runs the checks of layout.js and tools.js, and reports their faults. The page that includes this defines `reports`,
// a name for each report's HTML, and `markup`, a label in the one called awkward.

function opened(html, width) {
  const frame = Object.assign(document.createElement("iframe"), { width, height: 800, srcdoc: html });
  document.body.append(frame);
  return new Promise((resolve) => (frame.onload = () => resolve(frame)));
}

async function* allFaults() {
  for (const [name, html] of Object.entries(reports)) yield* allLayoutFaults(name, html);
  if (reports.awkward) yield* toolFaults((await opened(reports.awkward, 1280)).contentWindow);
  if (reports.many) yield* contentsFaults((await opened(reports.many, 390)).contentWindow);
}

addEventListener("load", async () => {
  const found = [];
  const waiting = setInterval(() => {}, 10); // keeps Chromium's virtual time from running out
  try {
    for await (const fault of allFaults()) found.push(fault + "\n");
  } catch (error) {
    found.push(`${error}\n${error.stack}\n`);
  }
  clearInterval(waiting);
  const result = `${found.join("")}checked ${Object.keys(reports).length} reports and found ${found.length} faults`;
  document.body.textContent = result; // which Chromium prints
  if (window.dump) { // Firefox
    dump(result + "\n");
    close();
  }
});
