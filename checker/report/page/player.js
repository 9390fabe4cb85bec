// One exhibit: its explanation, and the views that follow the current step.
/* global el, card, prose, movers, pictureOf, heapPicture, sceneFinder, globalsView, threadsView, sourceView, lanesView */
/* exported exhibitView, tints */

/** Gives colours to threads in the order in which they are asked for. @returns {Tint} */
function tints() {
  /** @type {Map<string, number>} */
  const numbers = new Map();
  return (thread) => {
    if (!numbers.has(thread)) numbers.set(thread, numbers.size % 6);
    return `tint${numbers.get(thread)}`;
  };
}

/** @param {Exhibit} exhibit @param {PageData} page @param {Tint} tint */
function explanationView(exhibit, page, tint) {
  const picture = pictureOf(exhibit, tint, page.source);
  const lines = exhibit.kind === "race" ? [] : exhibit.explanation;
  const isInHeadline = page.exhibits.length === 1 && page.headline.includes(exhibit.message);
  const summary =
    exhibit.kind && !isInHeadline
      ? el("p", "summary", el("b", "", ...prose(exhibit.subject)), ...prose(`: ${exhibit.message}`))
      : null;
  if (!picture && !summary && lines.length === 0) return null;
  const words = el(
    "div",
    "words",
    summary,
    lines.length > 0 ? el("ul", "", ...lines.map((line) => el("li", "", ...prose(line)))) : null,
  );
  return el(
    "section",
    "card why",
    picture && el("div", "picture", picture),
    words.hasChildNodes() ? words : null,
  );
}

/** The first step of the turn before or after. @param {Frame[]} frames @param {number} step @param {1 | -1} way */
function turnFrom(frames, step, way) {
  let at = step + way;
  while (at > 0 && at < frames.length && frames[at].thread === frames[at - 1].thread) at += way;
  return at;
}

/** @param {Exhibit} exhibit @param {PageData} page */
function exhibitView(exhibit, page) {
  const { frames } = exhibit;
  const tint = tints();
  for (const thread of movers(frames)) if (thread !== "init") tint(thread);
  const root = el("div", "exhibit", explanationView(exhibit, page, tint));
  const last = frames.length - 1;
  let step = last;
  if (frames.length === 0) return { root, start() {}, press: () => false };

  const sceneAt = sceneFinder(frames);
  const source = sourceView(page.source, tint);
  const lanes = lanesView(exhibit, page.source, tint);
  const [globals, threads, heap] = [
    el("div", "variables globals"),
    el("div", "threads"),
    el("div", "pane heap"),
  ];
  const hasHeap = frames.some((frame) => frame.objects.length > 0);
  const slider = Object.assign(el("input"), {
    type: "range",
    min: "0",
    max: String(last),
    ariaLabel: "step",
  });
  const position = Object.assign(el("output", "position"), { ariaLive: "polite" });
  const faults =
    exhibit.parties.length > 0
      ? exhibit.parties.map((party) => party.line)
      : exhibit.line
        ? [exhibit.line]
        : [];

  /** @param {number} wanted */
  const go = (wanted) => {
    step = Math.max(0, Math.min(last, wanted));
    const [scene, before] = [sceneAt(step), step > 0 ? sceneAt(step - 1) : null];
    // A thread in a deadlock may spin, or have local work to do before it blocks.
    for (const { thread, deed } of step === last && exhibit.kind === "deadlock" ? exhibit.parties : []) {
      const state = scene.threads.get(thread);
      if (state) scene.threads.set(thread, { ...state, wait: deed });
    }
    slider.value = String(step);
    position.textContent = `step ${step} of ${last}`;
    globals.replaceChildren(...globalsView(scene, before));
    threads.replaceChildren(...threadsView(scene, before, tint));
    if (hasHeap) heap.replaceChildren(heapPicture(scene, before));
    source.show(scene, frames[step], step === last ? faults : []);
    lanes.show(step);
    for (const dot of root.querySelectorAll(".dot"))
      dot.classList.toggle("current", dot.getAttribute("data-step") === String(step));
  };
  const forward = () => (step === last && exhibit.loop !== null ? exhibit.loop : step + 1);
  /** @type {Record<string, () => number>} */
  const keys = {
    Home: () => 0,
    End: () => last,
    ArrowLeft: () => step - 1,
    ArrowRight: forward,
    k: () => step - 1,
    j: forward,
    p: () => turnFrom(frames, step, -1),
    n: () => turnFrom(frames, step, 1),
  };
  const button = (/** @type {string} */ label, /** @type {string} */ key) =>
    Object.assign(el("button", "", label), { onclick: () => go(keys[key]()) });
  slider.oninput = () => go(Number(slider.value));
  root.onclick = ({ target }) => {
    const row = target instanceof Element ? target.closest("[data-step]") : null;
    if (row) go(Number(row.getAttribute("data-step")));
  };

  const help = el("span", "faint keys", "keys: ← → step, p n turn, Home, End");
  const state = el("div", "pane", globals, el("h2", "", "Threads"), threads);
  root.append(
    el(
      "div",
      "controls",
      button("Start", "Home"),
      button("← Back", "ArrowLeft"),
      button("Next →", "ArrowRight"),
      button("End", "End"),
      slider,
      position,
      help,
    ),
    el(
      "div",
      hasHeap ? "views with-heap" : "views",
      card("of-steps", "Steps", lanes.pane),
      card("of-source", page.file, source.pane),
      card("of-state", "Globals", state),
      hasHeap ? card("of-heap", "Heap", heap) : null,
    ),
  );
  /** Whether the key was one of ours. @param {string} key */
  const press = (key) => {
    if (Object.hasOwn(keys, key)) go(keys[key]());
    return Object.hasOwn(keys, key);
  };
  const start = () => {
    const top = root.querySelector(".views")?.getBoundingClientRect().top ?? 0;
    root.style.setProperty("--top", `${top + scrollY}px`);
    go(last);
  };
  return { root, start, press };
}
