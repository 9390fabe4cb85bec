// usage: node heddle-wasm.mjs COMMAND...
// Runs heddle's WebAssembly build as a program, on this machine's files and standard streams.
// On Windows, C:\a\b.hed is /c:/a/b.hed to it, as in the path of a URI.
import { existsSync, readdirSync, readSync, realpathSync, statSync, writeSync } from "node:fs";
import { pathToFileURL } from "node:url";
// @ts-expect-error: Emscripten writes it.
import instantiate from "./heddle.mjs";

/** The host's folders, by where heddle sees them. @returns {[string, string][]} */
function folders() {
  if (process.platform === "win32")
    return [..."abcdefghijklmnopqrstuvwxyz"].map((letter) => [`/${letter}:`, `${letter}:\\`]);
  const names = readdirSync("/").filter((name) => name !== "dev" && name !== "proc");
  return names.map((name) => [`/${name}`, `/${name}`]);
}

const heddle = await instantiate({ noFSInit: true, onProgress() {} });
const { FS } = heddle;
for (const [seen, folder] of folders()) {
  if (!existsSync(folder) || !statSync(folder).isDirectory()) continue;
  FS.mkdirTree(seen);
  FS.mount(FS.filesystems.NODEFS, { root: realpathSync(folder) }, seen);
}
const here = decodeURIComponent(pathToFileURL(process.cwd()).pathname);
FS.chdir(here.replace(/^\/[A-Z]:/, (drive) => drive.toLowerCase()));

for (const descriptor of [0, 1, 2]) {
  /** @type {(stream: unknown, bytes: Int8Array, start: number, length: number) => number} */
  const pass = (_, bytes, start, length) =>
    descriptor === 0 ? readSync(0, bytes, start, length, null) : writeSync(descriptor, bytes, start, length);
  const device = FS.makedev(100, descriptor);
  FS.registerDevice(device, { read: pass, write: pass });
  FS.mkdev(`/dev/standard${descriptor}`, device);
  FS.open(`/dev/standard${descriptor}`, descriptor === 0 ? "r" : "w");
}
process.exitCode = heddle.callMain(process.argv.slice(2));
