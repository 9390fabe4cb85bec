// Runs the programs of the unpacked extension that EXTENSION names. HEDDLE names a native heddle.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { after, test } from "node:test";

const { programFor } = createRequire(import.meta.url)(resolve(process.env.EXTENSION ?? "", "program.js"));
const scratch = mkdtempSync(join(tmpdir(), "heddle é-"));
after(() => rmSync(scratch, { recursive: true }));

/** @param {string} path */
function chosenWith(path) {
  const before = process.env.PATH;
  process.env.PATH = path;
  const program = programFor("");
  process.env.PATH = before;
  return program;
}

/** @param {string[]} words */
function run(...words) {
  const { command, words: first, env } = chosenWith(scratch);
  return spawnSync(command, [...first, ...words], { env, encoding: "utf8" });
}

test("a heddle on the path comes first", () => {
  assert.equal(chosenWith(dirname(resolve(process.env.HEDDLE ?? "build/heddle"))).command, "heddle");
  assert.equal(chosenWith(scratch).command, process.execPath);
});

test("the WebAssembly build checks and grades files, and writes the report", () => {
  const page = join(scratch, "report.html");
  assert.equal(run("check", "models/lost-update.hed", "--html", page).status, 1);
  assert.match(readFileSync(page, "utf8"), /VIOLATED/i);
  assert.equal(run("grade", "models/labs/bridge/lab.hed", "models/labs/bridge/solution.hed").status, 0);
  assert.match(run("check", "missing.hed").stderr, /cannot read missing.hed/);
});

test("it keeps a large queue in a file, and heeds a limit on time", () => {
  assert.match(run("check", "benchmarks/raw.hed", "-D", "N=7").stdout, /665,280 states/);
  assert.match(run("check", "benchmarks/raw.hed", "-D", "N=40", "--max-time", "1").stdout, /time limit/);
});
