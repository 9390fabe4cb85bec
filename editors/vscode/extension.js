// Starts heddle's language server, and adds a command that checks the open model and shows its report.
const { execFile } = require("node:child_process");
const { existsSync } = require("node:fs");
const { mkdtemp, readFile, rm } = require("node:fs/promises");
const { tmpdir } = require("node:os");
const { basename, dirname, join } = require("node:path");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");
const { programFor } = require("./program.js");

let client;
let program;

const pathOf = (file) => program.pathOf(vscode.Uri.file(file));

/** A file beside a lab is an answer to it. */
function argumentsFor(file) {
  const lab = join(dirname(file), "lab.hed");
  return file !== lab && existsSync(lab) ? ["grade", pathOf(lab), pathOf(file)] : ["check", pathOf(file)];
}

/** Gives all that heddle prints. Cancelling interrupts it, and a native one then reports what it has. */
function run(words, cancellation) {
  return new Promise((resolve, reject) => {
    const child = execFile(
      program.command,
      [...program.words, ...words],
      { env: program.env, maxBuffer: Infinity },
      (error, stdout, stderr) => (error?.syscall ? reject(error) : resolve(stdout + stderr)),
    );
    cancellation.onCancellationRequested(() => child.kill("SIGINT"));
  });
}

async function check(output) {
  const document = vscode.window.activeTextEditor?.document;
  if (document?.languageId !== "heddle" || document.isUntitled)
    throw new Error("Open a model that has been saved as a file.");
  await vscode.workspace.saveAll();
  const name = basename(document.fileName);
  const folder = await mkdtemp(join(tmpdir(), "heddle-"));
  const page = join(folder, "report.html");
  try {
    const text = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Notification, title: `Checking ${name}`, cancellable: true },
      (_, cancellation) => run([...argumentsFor(document.fileName), "--html", pathOf(page)], cancellation),
    );
    output.replace(text);
    if (!existsSync(page)) return output.show(true);
    const panel = vscode.window.createWebviewPanel(
      "heddle.report",
      `Report on ${name}`,
      vscode.ViewColumn.Beside,
      {
        enableScripts: true,
        localResourceRoots: [],
        retainContextWhenHidden: true,
      },
    );
    panel.webview.html = await readFile(page, "utf8");
  } finally {
    await rm(folder, { recursive: true });
  }
}

exports.activate = (context) => {
  program = programFor(vscode.workspace.getConfiguration("heddle").get("path"));
  const output = vscode.window.createOutputChannel("heddle");
  const fileEvents = vscode.workspace.createFileSystemWatcher("**/*.hed");
  context.subscriptions.push(
    output,
    fileEvents,
    vscode.commands.registerCommand("heddle.check", () => check(output)),
  );
  client = new LanguageClient(
    "heddle",
    "heddle language server",
    { command: program.command, args: [...program.words, "lsp"], options: { env: program.env } },
    { documentSelector: [{ language: "heddle" }], synchronize: { fileEvents } },
  );
  return client.start();
};

exports.deactivate = () => client?.stop();
