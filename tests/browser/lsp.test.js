// Drives `heddle lsp` through the protocol library of VS Code's own client. HEDDLE names the program.
// If EXTENSION names an unpacked extension, it is the one that this would choose with none on the path.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import lsp from "vscode-languageserver-protocol/node.js";

const root = fileURLToPath(new URL("../..", import.meta.url));
const { command, words } = process.env.EXTENSION
  ? createRequire(import.meta.url)(resolve(process.env.EXTENSION, "program.js")).programFor("")
  : { command: resolve(root, process.env.HEDDLE ?? "build/heddle"), words: [] };
const scratch = mkdtempSync(join(tmpdir(), "heddle é%-"));
after(() => rmSync(scratch, { recursive: true }));

/** @param {string} name */
const uriOf = (name) => pathToFileURL(resolve(scratch, name)).href;

/** @param {import("node:test").TestContext} t */
async function editor(t) {
  const child = spawn(command, [...words, "lsp", "--stdio"]);
  const connection = lsp.createProtocolConnection(child.stdout, child.stdin);
  t.after(() => child.kill());
  /** @type {Map<string, lsp.Diagnostic[]>} */
  const published = new Map();
  /** @type {Map<string, string>} */
  const texts = new Map();
  connection.onNotification(lsp.PublishDiagnosticsNotification.type, ({ uri, diagnostics }) => {
    published.set(uri, diagnostics);
  });
  connection.listen();
  await connection.sendRequest(lsp.InitializeRequest.type, {
    processId: null,
    rootUri: null,
    capabilities: {},
  });
  await connection.sendNotification(lsp.InitializedNotification.type, {});

  /** Asks at the `$` in a piece of a file. @param {string} method @param {string} name @returns {Promise<any>} */
  const ask = (method, name, piece = "$") => {
    const text = texts.get(name) ?? "";
    const lines = text.slice(0, text.indexOf(piece.replace("$", "")) + piece.indexOf("$")).split("\n");
    return connection.sendRequest(`textDocument/${method}`, {
      textDocument: { uri: uriOf(name) },
      position: { line: lines.length - 1, character: lines.at(-1)?.length },
      context: { includeDeclaration: false },
    });
  };
  /** Opens or changes a file. @param {string} name @param {string} text */
  const type = async (name, text) => {
    const textDocument = { uri: uriOf(name), languageId: "heddle", version: 1 };
    if (texts.has(name))
      await connection.sendNotification("textDocument/didChange", {
        textDocument,
        contentChanges: [{ text }],
      });
    else
      await connection.sendNotification("textDocument/didOpen", { textDocument: { ...textDocument, text } });
    texts.set(name, text);
    // Its answer comes after the diagnostics.
    await ask("documentSymbol", name);
  };
  const errors = (/** @type {string} */ name) =>
    published.get(uriOf(name))?.map((each) => `${span(each)} ${each.message}`);
  return { child, connection, ask, type, errors };
}

/** @param {{range: lsp.Range}} where */
function span({ range: { start, end } }) {
  return `${start.line}:${start.character}-${end.line}:${end.character}`;
}

/** @param {{label: string}[]} items */
const labels = (items) => items.map((item) => item.label);

const model = `const N = 2;\r
struct Node { int key; Node next; int twice() { return 2 * key; } }\r
struct Other { int other; }\r
Node head = new Node();\r
int key_of(Node node) { return node.key; }\r
thread Main[N] { /* 😀é */ int mine = key_of(head); assert(mine < N); }\r
`;

test("errors come and go as one types, at columns of UTF-16", async (t) => {
  const { type, errors, connection, ask } = await editor(t);
  await type("a.hed", model.replace("(head)", "(haed)"));
  assert.match(errors("a.hed")?.join() ?? "", /^5:45-5:49 .*`head`\?$/);
  await type("a.hed", model);
  assert.deepEqual(errors("a.hed"), []);
  await type("a.hed", " ".repeat(5_000_000));
  assert.match(errors("a.hed")?.join() ?? "", /^0:0-0:0 .*too long/);
  await connection.sendNotification("textDocument/didClose", { textDocument: { uri: uriOf("a.hed") } });
  await assert.rejects(ask("hover", "a.hed"), /is not open/);
  assert.deepEqual(errors("a.hed"), []);
});

test("hover, definition, references and outline", async (t) => {
  const { type, ask } = await editor(t);
  await type("a.hed", model);
  assert.equal(
    (await ask("hover", "a.hed", "key_$of(head")).contents.value,
    "(function) int key_of(Node node)",
  );
  assert.equal((await ask("hover", "a.hed", "$mine <")).contents.value, "(local) int mine");
  assert.equal(await ask("hover", "a.hed", "ret$urn"), null);
  assert.equal(span(await ask("definition", "a.hed", "node.k$ey")), "1:18-1:21");
  assert.deepEqual((await ask("references", "a.hed", "const $N")).map(span), ["5:12-5:13", "5:66-5:67"]);
  const outline = (await ask("documentSymbol", "a.hed")).map(
    (/** @type {lsp.SymbolInformation} */ each) => each.name,
  );
  assert.equal(outline.join(), "N,Node,key,next,Node.twice,Other,other,head,key_of,Main");
});

test("completion knows what is in scope, and the members of a type", async (t) => {
  const { type, ask } = await editor(t);
  await type("a.hed", model.replace("assert(", "head.next.; assert("));
  assert.deepEqual(labels(await ask("completion", "a.hed", "head.next.$")), ["key", "next", "twice"]);
  const offered = labels(await ask("completion", "a.hed", "$assert"));
  for (const word of ["mine", "head", "key_of", "while", "fetch_add"])
    assert.ok(offered.includes(word), word);
  for (const word of ["node", "key"]) assert.ok(!offered.includes(word), word);
});

test("names and errors cross imports, and unsaved text counts", async (t) => {
  const { type, ask, errors } = await editor(t);
  const part = "int total;\nvoid bump() { total++; }\n";
  writeFileSync(join(scratch, "a part.hed"), part);
  await type("main.hed", 'import "./a part.hed";\nthread T { bump(); total = 0; }\n');
  assert.deepEqual(errors("main.hed"), []);
  const found = await ask("definition", "main.hed", "$bump");
  assert.deepEqual([found.uri, span(found)], [uriOf("a part.hed"), "1:5-1:9"]);
  assert.ok(labels(await ask("completion", "main.hed", "$bump")).includes("total"));
  await type("a part.hed", part);
  assert.deepEqual(errors("a part.hed"), []);
  assert.deepEqual((await ask("references", "a part.hed", "$total")).map(span), ["1:14-1:19", "1:19-1:24"]);
  await type("a part.hed", part.replace("total++", "total = true"));
  assert.match(errors("main.hed")?.join() ?? "", /^0:0-0:0 .*a part.hed:2: /);
});

test("an answer sees its lab, and a lab its starter", async (t) => {
  const { type, ask, errors } = await editor(t);
  const [answer, lab] = ["solution", "lab"].map((name) => join(root, `models/labs/bridge/${name}.hed`));
  await type(answer, readFileSync(answer, "utf8"));
  assert.equal((await ask("definition", answer, "== $LOAD")).uri, uriOf(lab));
  await type(lab, readFileSync(lab, "utf8"));
  assert.deepEqual([errors(answer), errors(lab)], [[], []]);
});

test("a model that is half typed stops nothing", async (t) => {
  const { type, ask } = await editor(t);
  for (let length = 0; length < model.indexOf("😀"); length += 3) {
    const text = model.slice(0, length);
    await type("a.hed", text);
    assert.ok(Array.isArray(await ask("completion", "a.hed", `${text}$`)));
  }
});

test("bad requests get errors, and the exit code tells of the shutdown", async (t) => {
  const { child, connection } = await editor(t);
  await assert.rejects(connection.sendRequest("no/such", {}), { code: -32601 });
  await assert.rejects(connection.sendRequest("textDocument/hover", { textDocument: 1 }), { code: -32602 });
  await connection.sendRequest(lsp.ShutdownRequest.type);
  const exit = once(child, "exit");
  await connection.sendNotification(lsp.ExitNotification.type);
  assert.equal((await exit)[0], 0);

  const fed = (/** @type {string} */ input) =>
    spawnSync(command, [...words, "lsp"], { input, encoding: "utf8" });
  for (const content of ["{", "[".repeat(100_000) + "]".repeat(100_000)]) {
    const { status, stdout } = fed(`Content-Length: ${content.length}\r\n\r\n${content}`);
    assert.equal(status, 1);
    assert.match(stdout, /-32700/);
  }
  assert.equal(fed("Content-Length: 99999999999\r\n\r\n").status, 2);
});
