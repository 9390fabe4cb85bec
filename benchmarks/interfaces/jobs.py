"""An input for each command and feature. The job that it asks for is in proportion to a size."""

import io
import json
import random
import zipfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass

Files = Mapping[str, str | bytes]


@dataclass(frozen=True)
class Workload:
    name: str
    command: str  # `< FILE` at its end gives its input.
    large: int
    make: Callable[[int], Files]
    exit_code: int = 0
    before: str = ""  # A command whose output is the file `before.json`.


def each(count: int, line: str) -> str:
    """`#` stands for the number of the line, and `@` for the next."""
    return "".join(line.replace("#", str(i)).replace("@", str(i + 1)) + "\n" for i in range(count))


def model(text: str, name: str = "m.hed") -> Callable[[int], Files]:
    return lambda size: {name: text.replace("SIZE", str(size))}


TURNSTILE = """
mutex m; int passed; volatile int sign;
thread Gate[i : 3] { while (true) { sign = i; with m { passed = (passed + sign + 1) % SIZE; } } }
"""
LONG_RUN = """
volatile int level; int log[4];
void note(int at) { log[at % 4] = at; }
thread Pump { for (k : SIZE) { level++; note(k); } }
thread Gauge { await(level == SIZE); assert(level < SIZE); }
"""
RELAY = """
record Packet { int seq; bool last; }
channel<Packet> wire = channel(3, lossy); channel<int> acks = channel(0); volatile int heard;
daemon thread Source { int n; while (true) { send(wire, Packet(n, false));
  select { case int a = receive(acks): n = (a + 1) % SIZE; case timeout: } } }
thread Sink { while (true) { Packet p = receive(wire);
  if (p.seq == heard) { heard = (heard + 1) % SIZE; send(acks, p.seq); } } }
"""
CACHE = """
mutex m; map<int, int> cache; list<int> order; int clock;
thread User[2] { while (true) { int key = choose(0..2); with m { clock = (clock + 1) % SIZE;
  if (!cache.contains(key)) { if (order.length == 2) cache.remove(order.pop_front()); order.push_back(key); }
  cache[key] = clock % 2; } } }
"""
LEASE = """
symmetric Node[4]; volatile Node holder; volatile int epoch; volatile bool seen[Node];
thread Peer[me : Node] { while (true) { if (cas(holder, null, me)) {
  epoch = (epoch + 1) % SIZE; seen[me] = !seen[me]; holder = null; } } }
"""
MAILBOX = """
option memory = tso; volatile int letter, flag;
thread Writer { for (k : SIZE) { await(flag == 0); letter = k; flag = 1; fence(); } }
thread Reader { for (k : SIZE) { await(flag == 1); assert(letter == k); flag = 0; } }
"""
TICKETS = """
volatile int issued; mutex m;
int next() { with m { int n = issued; issued = (n + 1) % SIZE; return n % 2; } }
linearizable { int count; int next() { int n = count; count = (n + 1) % SIZE; return n % 2; } }
thread Client[3] { while (true) next(); }
"""
LEDGER = """
int debit, credit; abstract debit as v in 0..1: true;
thread Teller[2] { while (true) { transaction { credit = (credit + 1) % SIZE; debit = 1 - debit; } } }
thread Auditor { while (true) { transaction (!WAR) { assert(debit <= 1); } } }
"""
STOCK = """
database { "CREATE TABLE stock (id int PRIMARY KEY, n int NOT NULL)";
           "INSERT INTO stock VALUES (0, 0), (1, 0)"; }
thread Picker[2] { while (true) { transaction (read_committed) {
  sql("UPDATE stock SET n = 1 - n WHERE id = 1");
  int next = (sql("SELECT n FROM stock WHERE id = 0 FOR UPDATE") + 1) % SIZE;
  sql("UPDATE stock SET n = :next WHERE id = 0"); } } }
"""
TABLE = """
database { "CREATE TABLE jobs (id int PRIMARY KEY, done boolean NOT NULL)"; }
init { for (k : SIZE) sql("INSERT INTO jobs VALUES (:k, false)"); }
thread Worker[me : 2] { transaction (serializable) {
  int left = sql("SELECT count(*) FROM jobs WHERE NOT done");
  if (left > 0) sql("UPDATE jobs SET done = true WHERE id = :me"); } }
"""
ODOMETER = """
int miles; byte gear; chan c = [2] of { byte };
active [2] proctype Driver() { do :: c!_pid :: atomic { gear < 2 -> gear++ } :: gear > 0 -> gear-- od }
active proctype Meter() { byte v; do :: c?v -> miles = (miles + v + 1) % SIZE od }
"""
SPREAD = "volatile int a, b;\nthread A { a = choose(SIZE); }\nthread B { b = choose(4); b = b + a % 2; }\n"
ANSWER = "void enter() { lock(m); }\nvoid leave() { unlock(m); }\nmutex m;\n"
LAB = """// require: enter, leave
// expect: check => verified
volatile int lab_in;
thread Client[3] { enter(); assert(fetch_add(lab_in, 1) == 0); fetch_add(lab_in, -1); leave(); }
"""


def library_of(size: int) -> Files:
    parts = {f"p{i}.hed": each(40, f"int f{i}_#(int v) {{ return v + #; }}") for i in range(size)}
    return parts | {"m.hed": each(size, 'import "p#.hed";') + "thread T { assert(f0_1(1) == 2); }"}


def long_promela(size: int) -> Files:
    return {"m.pml": "byte x;\n#define STEP(k) x = (x + k) % 5\ninline twice(k) { STEP(k); STEP(k) }\n"
            "active proctype P() {\n" + each(size, "if :: x == 9 -> skip :: else -> twice(#) fi;") + "}"}


def long_sql(size: int) -> Files:
    return {"m.hed": 'database { "CREATE TABLE t (k int PRIMARY KEY, v int)";'
                     '"INSERT INTO t VALUES (0, 0)"; }\n'
            "thread T {\n" + each(size, 'sql("UPDATE t SET v = # WHERE k = 0");') + "}"}


def hand_ins(size: int) -> Files:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for i in range(size):
            archive.writestr(f"Student {i}_{i}_assignsubmission_file/lock.hed",
                             ANSWER if i % 3 else "void enter() { }\nvoid leave() { }\n")
    return {"lab.hed": LAB, "class.zip": packed.getvalue()}


def events(size: int, form: Callable[[int, str, str, str], str]) -> str:
    """A register with five clients, whose operations take effect as they return."""
    dice, value, lines = random.Random(size), "nil", []
    calls: dict[int, str] = {}
    for _ in range(2 * size):
        client = dice.randrange(5)
        if client not in calls:
            calls[client] = dice.choice(["nil", str(dice.randrange(9))])
            lines.append(form(client, "invoke", "read" if calls[client] == "nil" else "write", calls[client]))
        else:
            given = calls.pop(client)
            value = value if given == "nil" else given
            lines.append(form(client, "ok", "read" if given == "nil" else "write", value))
    return "\n".join(lines)


def as_edn(client: int, kind: str, name: str, value: str) -> str:
    return f"{{:process {client}, :type :{kind}, :f :{name}, :value {value}}}"


def as_log(client: int, kind: str, name: str, value: str) -> str:
    return f"INFO  jepsen.util - {client}\t:{kind}\t:{name}\t{value}"


def queue_of(size: int) -> Files:
    return {"h": "\n".join(json.dumps({"op": ("enq", "deq")[i % 2], "value": i // 2,
                                       "call": i, "return": i + 3})
                           for i in range(size))}


WORKLOADS = [
    Workload("`check`, locks", "check m.hed", 2000, model(TURNSTILE)),
    Workload("`check`, `ltl`", "check m.hed", 1000,
             model(TURNSTILE + "ltl always eventually sign == 1; option fairness = strong;")),
    Workload("`check`, channels", "check m.hed", 2000, model(RELAY)),
    Workload("`check`, collections", "check m.hed", 1000, model(CACHE)),
    Workload("`check`, symmetric ids", "check m.hed", 2000, model(LEASE)),
    Workload("`check`, `tso`", "check m.hed", 5000, model(MAILBOX)),
    Workload("`check`, `linearizable`", "check m.hed", 1000, model(TICKETS)),
    Workload("`check`, SQL", "check m.hed", 1000, model(STOCK)),
    Workload("`check`, rows of a table", "check m.hed", 100, model(TABLE)),
    Workload("`check`, statements of SQL", "check m.hed", 1000, long_sql),
    Workload("`check`, Promela", "check m.pml", 1000, model(ODOMETER, "m.pml")),
    Workload("`check`, lines of Promela", "check m.pml", 1000, long_promela),
    Workload("`check`, imports", "check m.hed", 25, library_of),
    Workload("`check`, a long story", "check m.hed", 2000, model(LONG_RUN), 1),
    Workload("`check --html`", "check m.hed --html report.html", 2000, model(LONG_RUN), 1),
    Workload("`check --keep-going`", "check m.hed --keep-going", 100, lambda n: {
        "m.hed": f"thread T {{ switch (choose({n})) {{\n" + each(n, "case #: assert(false); break;") + "} }"
    }, 1),
    Workload("`check --stats`", "check m.hed --stats", 2000, model(TURNSTILE)),
    Workload("`check --preemptions`", "check m.hed --preemptions 0", 5000, model(TURNSTILE), 3),
    Workload("`check --random`", "check m.hed --random", 2000, model(LONG_RUN), 1),
    Workload("`check --domain`", "check m.hed --domain interval", 100, lambda n: {
        "m.hed": "volatile int x;\nthread A {\n" + each(n, "x = x + 2; assert(x > 0);") + "}"}),
    Workload("`outcomes`", "outcomes m.hed", 5000, model(SPREAD)),
    Workload("`serial`", "serial m.hed", 500,
             model(LEDGER.replace("abstract debit as v in 0..1: true;", ""))),
    Workload("`abstract`", "abstract m.hed", 5000, model(LEDGER)),
    Workload("`isolation`", "isolation m.hed", 200, model(LEDGER.replace("Teller[2]", "Teller"))),
    Workload("`isolation --each`", "isolation m.hed --each", 200,
             model(LEDGER.replace("Teller[2]", "Teller"))),
    Workload("`traces`", "traces m.hed --limit 1000000", 1000,
             model("int x, y; thread A { x = choose(SIZE); } thread B { y = 1; }")),
    Workload("`granularity`", "granularity m.hed", 2000, model(SPREAD)),
    Workload("`fix`", "fix m.hed", 100, lambda n: {
        "m.hed": "volatile int n; int own[2];\nthread T[i : 2] {\n" + each(n, "own[i] = #;")
        + "int seen = n;\nn = seen + 1;\n}\nfinal n == 2;"}),
    Workload("`replay`", "replay m.hed before.json", 2000, model(LONG_RUN), 1, "check m.hed --json"),
    Workload("`step`", "step m.hed < script", 2000, lambda n: {
        **model(LONG_RUN)(n), "script": each(n, "Pump\nprint level") + each(n, "undo")}),
    Workload("`graph`", "graph m.hed --max-states 10000000", 500, model(SPREAD)),
    Workload("`ir`", "ir m.hed", 1000, long_sql),
    Workload("`test`", "test .", 100, lambda n: {
        f"m{i}.hed": "// expect: check => verified\n" + SPREAD.replace("SIZE", "3") for i in range(n)}),
    Workload("`grade`", "grade lab.hed class.zip --csv out.csv --feedback out", 60, hand_ins, 1),
    Workload("`history`, JSON", "history h --type queue", 100_000, queue_of),
    Workload("`history`, EDN", "history h --type cas-register", 20_000, lambda n: {"h": events(n, as_edn)}),
    Workload("`history`, a log", "history h --type cas-register", 20_000, lambda n: {"h": events(n, as_log)}),
]
