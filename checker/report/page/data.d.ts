// What ../html.cpp writes into the page.

interface Variable {
  name: string;
  values: string[];
  dimensions?: number[];
  hidden?: number;
  pointer?: boolean;
}

interface ThreadState {
  name: string;
  status: string;
  wait: string;
  calls: { name: string; line: number; locals: Variable[] }[];
  locks: string[];
  /** Null outside a transaction. */
  buffered: string[] | null;
}

interface HeapObject {
  name: string;
  status: string;
  fields: Variable[];
}

/** One step, and the parts of the state that it changes. The first frame has no step, and all parts. */
interface Frame {
  thread: string;
  lines: { line: number; effects: string[] }[];
  globals: Variable[];
  threads: ThreadState[];
  objects: HeapObject[];
  gone: string[];
}

interface Scene {
  globals: Map<string, Variable>;
  threads: Map<string, ThreadState>;
  objects: Map<string, HeapObject>;
}

interface Bar {
  who: string;
  what: string;
  line: number;
  call: number;
  end: number | null;
}

interface Party {
  thread: string;
  line: number;
  deed: string;
  awaits: string;
  locks: string[];
}

interface Exhibit {
  title: string;
  /** Empty if it is only a story. */
  kind: string;
  subject: string;
  message: string;
  line: number;
  explanation: string[];
  parties: Party[];
  cycle: { from: string; to: string; kind: string; location: string }[];
  operations: Bar[];
  /** The first frame of the loop. */
  loop: number | null;
  /** The actions before the first frame. */
  /** Lines of the source, and what to add to each: how this execution ran it. */
  remarks: [number, string][];
  skipped: number;
  frames: Frame[];
}

interface Panel {
  title: string;
  table: string[][];
  list: string[];
  code: string[];
  diff: string[];
  timeline: Bar[];
}

interface PageData {
  verdict: string;
  banner: string;
  headline: string;
  file: string;
  source: string[];
  panels: Panel[];
  exhibits: Exhibit[];
}

/** The class that gives a thread its colour. */
type Tint = (thread: string) => string;
type Point = { x: number; y: number };
type Box = Point & { width: number; height: number };
