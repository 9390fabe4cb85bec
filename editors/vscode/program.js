// Chooses which heddle to run.
const { spawnSync } = require("node:child_process");
const { join } = require("node:path");

/**
 * @typedef {object} Program
 * @property {string} command
 * @property {string[]} words Those that come before heddle's own.
 * @property {NodeJS.ProcessEnv} env
 * @property {(uri: {path: string, fsPath: string}) => string} pathOf How it names a file.
 */

/**
 * The one that the user has named; or else a `heddle` on the path; or else the WebAssembly build.
 * @param {string} named
 * @returns {Program}
 */
exports.programFor = (named) => {
  if (named || spawnSync("heddle", ["--version"]).status === 0)
    return { command: named || "heddle", words: [], env: process.env, pathOf: (uri) => uri.fsPath };
  return {
    command: process.execPath,
    words: [join(__dirname, "heddle-wasm.mjs")],
    // The editor's own program then acts as Node.js.
    env: { ...process.env, ELECTRON_RUN_AS_NODE: "1" },
    pathOf: (uri) => uri.path.replace(/^\/[A-Z]:/, (drive) => drive.toLowerCase()),
  };
};
