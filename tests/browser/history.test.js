// Opens the page of a recorded history in headless Chromium. HEDDLE and CHROMIUM name the programs.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import test from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const root = fileURLToPath(new URL("../..", import.meta.url));
const heddle = resolve(root, process.env.HEDDLE ?? "build/heddle");

const events = `
[:nemesis :info :bump-clock nil] [:nemesis :info :bump-clock 5]
[0 :invoke :write 1] [0 :ok :write 1]
[1 :invoke :write 2]
[:nemesis :info "start<b>" nil] [:nemesis :info "start<b>" :cut]
[1 :ok :write 2]
[2 :invoke :read nil] [2 :ok :read 1]
[:nemesis :info "stop<b>" nil] [:nemesis :info "stop<b>" :healed]`;

test("a timeline has the nemesis as a band, marks the stuck operation, and says that it is an excerpt", async (t) => {
  const scratch = mkdtempSync(join(tmpdir(), "heddle-"));
  t.after(() => rmSync(scratch, { recursive: true }));
  const path = join(scratch, "history.html");
  const { status } = spawnSync(heddle, ["history", "-", "--type", "cas-register", "--html", path], {
    input: events,
  });
  assert.equal(status, 1);

  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM,
    args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND"],
  });
  t.after(() => browser.close());
  const page = await browser.newPage({ offline: true });
  await page.goto(pathToFileURL(path).href);
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, "nemesis.png") });

  assert.deepEqual(await page.locator(".band text").allTextContents(), [
    "line 5, :nemesis",
    "start<b> to stop<b>",
  ]);
  assert.deepEqual(await page.locator(".stuck text").allTextContents(), [
    "line 7, process 2",
    "read -> 1 (cannot be placed)",
  ]);
  assert.match(await page.locator("body").innerText(), /the timeline is an excerpt: 2 of 3 operations/);

  const band = await page.locator(".band rect").boundingBox();
  const stuck = await page.locator(".stuck rect").boundingBox();
  const write = await page.locator(".bar rect").first().boundingBox();
  assert.ok(band && stuck && write);
  assert.ok(write.x < band.x && band.x < stuck.x && stuck.x + stuck.width <= band.x + band.width);
  assert.ok(band.y < write.y && stuck.y + stuck.height <= band.y + band.height);
});
