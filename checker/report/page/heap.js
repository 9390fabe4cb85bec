// The heap as boxes and arrows. Variables are labels over the objects that they point to.
/* global el, svg, textWidth, clipped, curve, figure */
/* exported heapPicture */

const HEAP = { row: 19, gap: 44, mostObjects: 60, mostRows: 12 };

/** @typedef {{text: string, target: string, changed: boolean}} HeapRow */

/** One row for each element. @param {Variable} variable @param {Variable | undefined} before @param {boolean} marks */
function heapRows(variable, before, marks) {
  return variable.values.map((value, index) => ({
    text: `${variable.name}${variable.dimensions ? `[${index}]` : ""}: ${value}`,
    target: variable.pointer ? value : "",
    changed: marks && before?.values[index] !== value,
  }));
}

/** @param {Scene} scene @returns {{name: string, target: string}[]} */
function pointersIn(scene) {
  const locals = [...scene.threads.values()].flatMap((thread) =>
    thread.calls.flatMap((call) =>
      call.locals.map((local) => ({ ...local, name: `${thread.name}: ${local.name}` })),
    ),
  );
  return [...scene.globals.values(), ...locals]
    .flatMap((variable) => heapRows(variable, undefined, false))
    .filter((row) => scene.objects.has(row.target))
    .map((row) => ({ name: row.text.slice(0, row.text.lastIndexOf(": ")), target: row.target }));
}

/**
 * The labels over an object: one row for the globals that point to it, and one for each thread's locals.
 * @param {string} object
 * @param {ReturnType<typeof pointersIn>} now
 * @param {ReturnType<typeof pointersIn>} before
 * @returns {HeapRow[]}
 */
function labelRows(object, now, before) {
  /** @type {Map<string, {names: Set<string>, changed: boolean}>} */
  const owners = new Map();
  for (const { name } of now.filter((pointer) => pointer.target === object)) {
    const owner = name.slice(0, name.indexOf(" ") + 1);
    const row = owners.get(owner) ?? { names: new Set(), changed: false };
    row.names.add(name.slice(owner.length));
    row.changed ||= !before.some((old) => old.name === name && old.target === object);
    owners.set(owner, row);
  }
  return [...owners].map(([owner, { names, changed }]) => ({
    text: `↓ ${owner}${[...names].join(", ")}`,
    target: "",
    changed,
  }));
}

/** @param {HeapObject} object @param {Scene | null} before @returns {HeapRow[]} */
function objectRows(object, before) {
  const old = before?.objects.get(object.name);
  const title = object.status === "live" ? object.name : `${object.name} (${object.status})`;
  const rows = object.fields.flatMap((field, index) => heapRows(field, old?.fields[index], before !== null));
  const hidden = object.fields.reduce((sum, field) => sum + (field.hidden ?? 0), 0);
  if (rows.length > HEAP.mostRows) {
    // What has changed is always among those shown.
    const shown = rows
      .filter((row, index) => index < HEAP.mostRows - 1 || row.changed)
      .slice(0, 2 * HEAP.mostRows);
    const more = rows.length - shown.length + hidden;
    rows.splice(
      0,
      rows.length,
      ...shown,
      ...(more ? [{ text: `… ${more} more`, target: "", changed: false }] : []),
    );
  }
  return [{ text: title, target: "", changed: before !== null && old?.status !== object.status }, ...rows];
}

/**
 * For each object that starts a structure: what it reaches that is not yet drawn, in columns by distance.
 * @param {Scene} scene
 * @param {{target: string}[]} roots
 */
function heapChains(scene, roots) {
  const targetsOf = (/** @type {HeapObject} */ object) =>
    object.fields.flatMap((field) => (field.pointer ? field.values : []));
  const inner = new Set([...scene.objects.values()].flatMap(targetsOf));
  const starts = [...roots.map((root) => root.target), ...scene.objects.keys()];
  /** @type {Set<string>} */
  const drawn = new Set();
  const claim = (/** @type {string} */ name) => {
    const object = scene.objects.get(name);
    if (!object || drawn.has(name) || drawn.size >= HEAP.mostObjects) return [];
    drawn.add(name);
    return [object];
  };
  // What no object points to comes first, so that most arrows run to the right.
  return [...starts.filter((name) => !inner.has(name)), ...starts]
    .map((start) => {
      const columns = [];
      for (let column = claim(start); column.length > 0; column = column.flatMap(targetsOf).flatMap(claim))
        columns.push(column);
      return columns;
    })
    .filter((columns) => columns.length > 0);
}

/** @param {Point} from @param {Box} box @param {boolean} changed */
function pointerArrow(from, box, changed) {
  const classes = changed ? "changed" : "";
  if (box.x > from.x && box.x - from.x < 2 * HEAP.gap) {
    const to = { x: box.x - 1, y: box.y + HEAP.row / 2 };
    return curve([from, { x: from.x + 24, y: from.y }, { x: to.x - 24, y: to.y }, to], classes);
  }
  // Past other boxes, or backwards: it comes from below.
  const to = { x: box.x + box.width * (box.x > from.x ? 0.35 : 0.7), y: box.y + box.height + 1 };
  const low = Math.max(from.y, to.y + 40);
  return curve(
    [from, { x: from.x + 50, y: box.x > from.x ? from.y : low }, { x: to.x, y: low }, to],
    classes,
  );
}

/** @param {Scene} scene @param {Scene | null} before */
function heapPicture(scene, before) {
  if (scene.objects.size === 0) return el("p", "faint", "no objects");
  const [roots, oldRoots] = [pointersIn(scene), pointersIn(before ?? scene)];
  /** @type {SVGElement[]} */
  const parts = [];
  /** @type {{from: Point, row: HeapRow}[]} */
  const pointers = [];
  /** @param {HeapRow} row @param {Point} at @param {number} width @param {string} classes */
  const addRow = (row, { x, y }, width, classes) => {
    if (row.changed)
      parts.push(
        svg("rect", { x: x + 1, y: y + 1, width: width - 2, height: HEAP.row - 2, rx: 4, class: "changed" }),
      );
    parts.push(svg("text", { x: x + 7, y: y + 14, class: classes }, clipped(row.text, 40)));
    if (row.target) pointers.push({ from: { x: x + width, y: y + HEAP.row / 2 }, row });
  };

  /** @type {Map<string, Box>} */
  const boxes = new Map();
  let [x, height] = [0, 0];
  for (const chain of heapChains(scene, roots)) {
    const views = chain.map((column) =>
      column.map((object) => ({
        object,
        labels: labelRows(object.name, roots, oldRoots),
        rows: objectRows(object, before),
      })),
    );
    const top = Math.max(...views.map((column) => column[0].labels.length)) * HEAP.row;
    for (const column of views) {
      const texts = column.flatMap((view) => [...view.labels, ...view.rows]);
      const width = Math.max(...texts.map((row) => textWidth(clipped(row.text, 40)))) + 14;
      let y = top - column[0].labels.length * HEAP.row;
      for (const { object, labels, rows } of column) {
        labels.forEach((row, at) => addRow(row, { x, y: y + at * HEAP.row }, width, "label"));
        const box = { x, y: y + labels.length * HEAP.row, width, height: rows.length * HEAP.row };
        boxes.set(object.name, box);
        parts.push(svg("rect", { ...box, rx: 5, class: `object ${object.status}` }));
        rows.forEach((row, at) =>
          addRow(row, { x, y: box.y + at * HEAP.row }, width, at === 0 ? "name" : ""),
        );
        y = box.y + box.height + 26;
      }
      x += width + HEAP.gap;
      height = Math.max(height, y + 8);
    }
  }
  for (const { from, row } of pointers) {
    const box = boxes.get(row.target);
    if (box) parts.push(pointerArrow(from, box, row.changed));
  }
  const hidden = scene.objects.size - boxes.size;
  return el(
    "div",
    "",
    figure({ x: -2, y: -2, width: x, height }, "the heap", parts),
    hidden > 0 ? el("p", "faint", `and ${hidden} more objects`) : null,
  );
}
