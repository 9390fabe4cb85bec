// Adds to the `Bar` of data.d.ts.
interface Bar {
  /** "stuck" is the operation that cannot be placed. A "band" is a time in which the system was disturbed. */
  role: "operation" | "stuck" | "band";
}
