// usage: node playground.js SITE < ORDERS
// Times orders in the playground's worker, and a lab from the request for the page to its verdict. Both the
// orders and the seconds that it prints are JSON objects, by name.
import { readFileSync } from "node:fs";
import { openSite } from "../../tests/browser/site.js";

const { home, browser, close } = await openSite(process.argv[2]);
const page = await browser.newPage();
await page.addInitScript(() => localStorage.setItem("heddle:choice", "labs/peterson/starter.hed"));
const start = performance.now();
await page.goto(home);
await page.waitForFunction(() => document.querySelector("#task-text")?.textContent);
await page.evaluate(() => document.getElementById("go")?.click());
await page.waitForFunction(() => document.querySelector("iframe")?.srcdoc);
/** @type {Record<string, number>} */
const seconds = { lab: (performance.now() - start) / 1000 };

/** In the page. @param {{status: number}} order */
async function bestOfThree(order) {
  const worker = new Worker("worker.js", { type: "module" });
  let best = Infinity;
  for (let round = 0; round < 3; round++) {
    const sent = performance.now();
    worker.postMessage(order);
    const outcome = await new Promise(
      (done) => (worker.onmessage = ({ data }) => data.outcome && done(data.outcome)),
    );
    if (outcome.status !== order.status) throw new Error(outcome.text);
    best = Math.min(best, performance.now() - sent);
  }
  worker.terminate();
  return best / 1000;
}

for (const [name, order] of Object.entries(JSON.parse(readFileSync(0, "utf8"))))
  seconds[name] = await page.evaluate(bestOfThree, order);
console.log(JSON.stringify(seconds));
await close();
