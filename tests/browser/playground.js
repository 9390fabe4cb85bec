// Drives the playground in headless Chromium. SITE names the folder that playground/make has written.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { openSite } from "./site.js";

/** @typedef {import("playwright-core").Page} Page */

const site = process.env.SITE ?? "build-playground/site";
const { home, browser, close } = await openSite(site);
after(close);

/** The page must raise no error, and ask nobody else for anything. @param {string} name @param {(page: Page) => Promise<void>} check */
function siteTest(name, check) {
  test(name, async () => {
    const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
    /** @type {string[]} */
    const problems = [];
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("request", (request) => request.url().startsWith(home) || problems.push(request.url()));
    await page.goto(home);
    await page.locator(".cm-line").first().waitFor();
    await check(page);
    if (process.env.SCREENSHOTS)
      await page.screenshot({ path: join(process.env.SCREENSHOTS, `playground-${name}.png`) });
    assert.deepEqual(problems, []);
    await page.close();
  });
}

/** @param {Page} page @param {string} text */
async function write(page, text) {
  await page.locator(".cm-content").click();
  await page.keyboard.press("Control+a");
  await page.keyboard.insertText(text);
}

/** @param {Page} page @param {string} word */
const banner = (page, word) => page.frameLocator("#report").locator(".banner", { hasText: word }).waitFor();
/** @param {Page} page @param {string} selector @param {RegExp} hasText */
const says = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();

test("the site is small", () => {
  const bytes = readdirSync(site).reduce(
    (sum, name) => sum + gzipSync(readFileSync(join(site, name))).length,
    0,
  );
  assert.ok(bytes < 3e6, `${bytes} bytes`);
});

siteTest("check", async (page) => {
  await page.click("#go");
  await banner(page, "VIOLATED");
  await page.fill("#command", "check -D ATOMIC=true");
  await page.keyboard.press("Enter");
  await banner(page, "VERIFIED");
});

siteTest("errors", async (page) => {
  await write(page, "int count;\nthread T { /* 😀 */ cuont = 1; }");
  await says(page, ".cm-lintRange-error", /^cuont$/);
  await page.keyboard.press("Control+Enter");
  await says(page, "#text", /did you mean `count`/);
});

siteTest("step", async (page) => {
  await page.click("#step");
  await says(page, "#text", /at the start/);
  for (const [move, answer] of [
    ["1", "after step 1"],
    ["nonsense", "neither a command"],
    ["run", "VIOLATED"],
  ]) {
    await page.fill("#move", move);
    await page.keyboard.press("Enter");
    await says(page, "#text", new RegExp(answer));
  }
  await page.click("#back");
  await says(page, "#text", /1 to redo/);
});

siteTest("lab", async (page) => {
  await page.selectOption("#choice", "labs/peterson/starter.hed");
  await says(page, "#task", /Build a lock/);
  await page.click("#go");
  await banner(page, "FAIL");
  await write(page, readFileSync("models/labs/peterson/solution.hed", "utf8"));
  await page.click("#go");
  await banner(page, "PASS");
});

siteTest("cancel", async (page) => {
  await write(page, "volatile int a, b;\nthread T[2] { while (true) { a++; b++; } }");
  await page.click("#go");
  await says(page, "#status", /\d states/);
  await page.click("#cancel");
  await says(page, "#status", /cancelled/);
  await write(page, "thread T { }");
  await page.click("#go");
  await banner(page, "VERIFIED");
});

siteTest("keep", async (page) => {
  await write(page, "// é <b> mine\nthread T { }");
  await page.reload();
  await says(page, ".cm-line", /é <b> mine/);
  await page.click("#share");
  await page.waitForURL(/#./);
  const other = await browser.newPage();
  await other.goto(page.url());
  await says(other, ".cm-line", /é <b> mine/);
  await other.goto(`${home}#AAAA`);
  await says(other, "#status", /damaged/);
  await other.close();
});

siteTest("text", async (page) => {
  const markup = "</script><img src=x id=planted>";
  await write(page, `thread T { assert(false, "${markup}"); } // ${markup}`);
  await page.click("#go");
  await page.frameLocator("#report").locator("h1", { hasText: markup }).waitFor();
  assert.equal(await page.frameLocator("#report").locator("#planted").count(), 0);
  await page.click("#step");
  await says(page, "#text", /<img src=x/);
  assert.equal(await page.locator("#planted").count(), 0);
});

siteTest("solutions", async (page) => {
  const labs = await page.locator("[label=Labs] option").allTextContents();
  assert.ok(labs.length > 12);
  for (const lab of labs) {
    await page.selectOption("#choice", `labs/${lab}/starter.hed`);
    await write(page, readFileSync(`models/labs/${lab}/solution.hed`, "utf8"));
    await page.click("#go");
    await page
      .frameLocator("#report")
      .getByRole("heading", { name: `${lab}/starter.hed: a score of 10 of 10` })
      .waitFor();
  }
});

// The native program meets the same lines.
siteTest("expect", async (page) => {
  const outcome = await page.evaluate(async () => {
    const all = Object.entries(await (await fetch("models.json")).json());
    const worker = new Worker("worker.js", { type: "module" });
    worker.postMessage({
      words: ["test", "."],
      files: Object.fromEntries(all.filter(([name]) => !name.startsWith("labs/"))),
    });
    return new Promise((done) => (worker.onmessage = ({ data }) => data.outcome && done(data.outcome)));
  });
  assert.match(outcome.text, /^\d{3,} passed, 0 failed/);
});
