// The two long views: the source, and the steps with a lane for each thread.
/* global el, reveal */
/* exported movers, sourceView, lanesView */

const KEYWORDS = new Set(
  `abstract always assert assume atomic await bool break choose condition const continue daemon delete do else enum
  eventually exists false final for forall if in init int invariant leadsto linearizable ltl mutex new null option
  release resource return semaphore sometimes spawn struct synchronized thread transaction true until void volatile
  when while with`.split(/\s+/),
);

/** Each line as text and coloured spans. @param {string[]} source */
function highlighted(source) {
  /** @type {HTMLElement[]} */
  const lines = [el("code")];
  for (const token of source.join("\n").split(/(\/\/[^\n]*|\/\*[^]*?\*\/|"(?:\\.|[^"\\\n])*"|\w+)/)) {
    const style = /^\/[/*]/.test(token)
      ? "comment"
      : token.startsWith('"')
        ? "string"
        : KEYWORDS.has(token)
          ? "keyword"
          : "";
    token.split("\n").forEach((part, index) => {
      if (index > 0) lines.push(el("code"));
      if (part) lines[lines.length - 1].append(style ? el("span", style, part) : part);
    });
  }
  return lines;
}

/** @param {string[]} source @param {Tint} tint */
function sourceView(source, tint) {
  const rows = highlighted(source).map((code, index) =>
    el("div", "line", el("span", "number", String(index + 1)), code),
  );
  const pane = el("div", "pane source");
  rows.forEach((row, index) => {
    row.style.setProperty("--hang", `${Math.min(20, (source[index] ?? "").search(/[^ ]|$/)) + 4}ch`);
    pane.append(row);
  });
  pane.tabIndex = 0;
  /** @type {Map<HTMLElement, HTMLElement>} */
  const marked = new Map();
  /** @param {number} line @param {string} classes */
  const mark = (line, classes) => {
    const row = rows[line - 1];
    if (!row) return null;
    row.className += ` ${classes}`;
    if (!marked.has(row)) marked.set(row, row.appendChild(el("span", "chips")));
    return marked.get(row);
  };
  /** @param {Scene} scene @param {Frame} frame @param {number[]} faults */
  const show = (scene, frame, faults) => {
    for (const [row, chips] of marked) {
      row.className = "line";
      chips.remove();
    }
    marked.clear();
    for (const { line } of frame.lines) mark(line, `ran ${tint(frame.thread)}`);
    for (const line of faults) mark(line, "fault");
    for (const thread of scene.threads.values()) {
      const call = thread.calls.at(-1);
      if (call) mark(call.line, "")?.append(el("span", `chip ${tint(thread.name)}`, `◀ ${thread.name}`));
    }
    reveal(
      pane,
      rows[(faults[0] ?? frame.lines[0]?.line ?? 0) - 1] ?? pane.querySelector(".chip")?.closest(".line"),
    );
  };
  return { pane, show };
}

/** The threads that take a step, in the order in which they start. @param {Frame[]} frames */
function movers(frames) {
  const moving = new Set(frames.map((frame) => frame.thread));
  return [...new Set(frames.flatMap((frame) => frame.threads.map((thread) => thread.name)))].filter((name) =>
    moving.has(name),
  );
}

/** Only a window of the steps is in the document, so a long execution is as quick as a short one.
 * @param {Exhibit} exhibit @param {string[]} source @param {Tint} tint */
function lanesView(exhibit, source, tint) {
  const reach = 100;
  const { frames } = exhibit;
  const threads = movers(frames);
  const lanes = Math.min(threads.length, 12);
  const pane = el("div", "pane lanes");
  pane.style.setProperty("--lanes", String(Math.max(1, lanes)));
  const head = el("div", "step head", el("span", "number"));
  for (let lane = 0; lane < lanes; ++lane) {
    const names = threads.filter((_, index) => index % lanes === lane);
    head.append(el("b", tint(names[0]), names.length > 1 ? `${names[0]}, …` : names[0]));
  }

  /** @param {number} step @param {string} classes @param {HTMLElement} content */
  const rowOf = (step, classes, content) => {
    const row = el("div", `step ${classes}`, el("span", "number", classes ? "" : String(step)), content);
    row.dataset.step = String(step);
    return row;
  };
  /** @param {number} step */
  const cellOf = (step) => {
    const { thread, lines } = frames[step];
    if (step === 0)
      return el(
        "div",
        "across",
        exhibit.skipped ? `the first ${exhibit.skipped} actions are left out` : "the initial state",
      );
    const cell = el("div", `cell ${tint(thread)}`, threads.length > lanes ? el("b", "", thread) : null);
    // It reaches into the lanes to its right, as no other step shares its row.
    cell.style.gridColumn = `${(threads.indexOf(thread) % lanes) + 2} / span 3`;
    for (const { line, effects } of lines) {
      const code = el(
        "code",
        "",
        el("span", "faint", `${line} `),
        (source[line - 1] ?? "").replace(/\s\/\/[^"]*$/, "").trim(),
      );
      cell.append(el("div", "", code, effects.length > 0 ? el("span", "effects", effects.join(", ")) : null));
    }
    return cell;
  };

  let [first, end] = [0, 0];
  /** @param {number} step */
  const fill = (step) => {
    [first, end] = [Math.max(0, step - reach), Math.min(frames.length, step + reach)];
    pane.replaceChildren(head);
    if (first > 0) pane.append(rowOf(first - 1, "more", el("div", "across", `↑ ${first} earlier steps`)));
    for (let at = first; at < end; ++at) {
      if (exhibit.loop === at) pane.append(el("div", "loop", "↻ and then, over and over"));
      pane.append(rowOf(at, "", cellOf(at)));
    }
    if (end < frames.length)
      pane.append(rowOf(end, "more", el("div", "across", `↓ ${frames.length - end} later steps`)));
  };
  /** @param {number} step */
  const show = (step) => {
    if (step < first || step >= end) fill(step);
    pane.querySelector(".current")?.classList.remove("current");
    const row = pane.querySelector(`[data-step="${step}"]`);
    row?.classList.add("current");
    reveal(pane, row?.lastElementChild);
  };
  return { pane, show };
}
