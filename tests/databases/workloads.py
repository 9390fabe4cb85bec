"""Small random workloads of SQL, and the heddle models that say what can come of them."""

import json
import random
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

LEVELS = ["read_committed", "repeatable_read", "serializable"]
ERRORS = ["SERIALIZATION_FAILURE", "DEADLOCK_DETECTED", "UNIQUE_VIOLATION", "CHECK_VIOLATION",
          "NOT_NULL_VIOLATION", "LOCK_NOT_AVAILABLE"]
NOT_RUN = -1

# Each statement's result, then each client's error, then each table. See `Workload.names`.
Outcome = tuple[int, ...]


@dataclass(frozen=True)
class Statement:
    """It gives rows of two numbers, or else a count. `:x` is the client's last result, modulo 3."""

    text: str
    gives_rows: bool = False


@dataclass(frozen=True)
class Client:
    level: str | None  # None for one statement outside any block.
    statements: list[Statement]
    rolls_back: bool = False


@dataclass(frozen=True)
class Workload:
    tables: list[str]
    rows: list[str]
    clients: list[Client]
    views: list[Statement]  # They read the tables at the end.
    # Whatever the model allows can be forced by the order of whole statements, so a server shows it all.
    is_exact: bool

    def names(self) -> list[str]:
        results = [f"r{c}_{s}" for c, client in enumerate(self.clients)
                   for s in range(len(client.statements))]
        endings = [f"e{c}" for c in range(len(self.clients))]
        return results + endings + [f"t{v}" for v in range(len(self.views))]


def digest(a: int, b: int) -> int:
    """What one row adds to a result. `DIGEST` is the same for heddle."""
    return (a * 41 + b + 50) * (a * 41 + b + 50)


DIGEST = "int digest(int a, int b) { return (a * 41 + b + 50) * (a * 41 + b + 50); }"
ROW = "id AS a, COALESCE(v, -9) AS b"


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.is_exact = seed % 3 == 0
        self.has_unique = not self.is_exact and self.chance(0.3)
        self.has_serial = not self.is_exact and self.chance(0.2)
        self.top = self.pick([2, 2, 3])

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def pick(self, options: list[int]) -> int:
        return self.random.choice(options)

    def one_of(self, *options: str) -> str:
        return self.random.choice(options)

    def key(self) -> int:
        return self.pick([1, 1, 1, 2, 2, self.top, self.top + 1])

    def number(self) -> str:
        return self.one_of("0", "1", "2", "3", ":x", ":x + 1", "NULL" if self.chance(0.3) else "1")

    def test(self) -> str:
        n = self.number()
        return self.one_of(f"v = {n}", f"v < {n}", f"v >= {n}", f"NOT (v = {n})", "v % 2 = 0", "v IS NULL",
                           f"v BETWEEN 1 AND {n}", f"v IN (0, {n})", f"(v > {n} OR id = {self.key()})",
                           f"COALESCE(v, 1) <> {n}", f"CASE WHEN v > 1 THEN id ELSE v END = {n}")

    def one_row(self) -> str:
        return f"id = {self.key()}" + (f" AND {self.test()}" if self.chance(0.25) else "")

    def predicate(self) -> str:
        if self.chance(0.45):
            return self.one_row()
        return self.one_of(self.test(), self.test(), "true", f"id IN ({self.key()}, {self.key()})",
                           "v = (SELECT max(v) FROM t)", "EXISTS (SELECT 1 FROM log WHERE log.v = t.v)",
                           "id NOT IN (SELECT COALESCE(v, 0) FROM log)", "v IN (SELECT v FROM log)",
                           "NOT EXISTS (SELECT 1 FROM log WHERE log.v = t.v)",
                           "COALESCE(v, (SELECT max(v) FROM log)) = 2")

    def target(self) -> str:
        return self.one_row() if self.is_exact else self.predicate()

    def query(self) -> Statement:
        where = self.predicate()
        return Statement(self.one_of(
            f"SELECT {ROW} FROM t WHERE {where}",
            f"SELECT {ROW} FROM t WHERE {where}",
            f"SELECT count(*) AS a, COALESCE(sum(v), -9) AS b FROM t WHERE {where}",
            f"SELECT 0 AS a, COALESCE({self.one_of('min', 'max')}(v), -9) AS b FROM t WHERE {where}",
            f"SELECT {ROW} FROM t WHERE {where} ORDER BY v {self.one_of('', 'DESC')}, id LIMIT 1",
            f"SELECT 0 AS a, CASE WHEN EXISTS (SELECT * FROM t WHERE {where}) THEN 1 ELSE 0 END AS b",
            "SELECT count(*) AS a, count(v) AS b FROM log",
            f"SELECT t.id AS a, log.v AS b FROM log JOIN t ON log.v = t.v WHERE t.id = {self.key()}",
            "SELECT t.id AS a, log.v AS b FROM t JOIN log ON log.v = t.v"), True)

    def locking(self) -> Statement:
        lock = self.one_of("FOR UPDATE", "FOR UPDATE", "FOR SHARE")
        if self.is_exact:
            return Statement(f"SELECT {ROW} FROM t WHERE {self.one_row()} {lock}", True)
        lock += self.one_of("", "", "", " NOWAIT", " SKIP LOCKED")
        if self.chance(0.1):
            return Statement(f"SELECT t.id AS a, log.v AS b FROM t JOIN log ON log.v = t.v {lock}", True)
        order = self.one_of("", "ORDER BY id", "ORDER BY id DESC", "ORDER BY v, id LIMIT 1", "LIMIT 1")
        return Statement(f"SELECT {ROW} FROM t WHERE {self.predicate()} {order} {lock}", True)

    def returning(self, text: str) -> Statement:
        return Statement(f"{text} RETURNING {ROW}", True) if self.chance(0.4) else Statement(text)

    def update(self) -> Statement:
        changes = ["v = v + 1", "v = v + 1", "v = 2 * v + 1", "v = v - 1", f"v = {self.number()}", "v = v"]
        if not self.is_exact:
            changes += [f"id = {self.key()}", "v = (SELECT count(*) FROM t AS o WHERE o.v <= t.v)"]
        if self.has_unique:
            changes += [f"u = {self.key()}"] * 2
        where = self.target()
        if not self.is_exact and self.chance(0.1):
            where = (f"id {self.one_of('=', 'IN')} (SELECT id FROM t WHERE {self.test()} ORDER BY id LIMIT 1 "
                     f"FOR UPDATE{self.one_of('', ' SKIP LOCKED')})")
        return self.returning(f"UPDATE t SET {self.one_of(*changes)} WHERE {where}")

    def new_row(self) -> str:
        key = self.pick([1, 2, self.top + 1, self.top + 1])
        values = [str(key), self.number()] + ([self.one_of("1", "4", "4", "NULL")] if self.has_unique else [])
        return f"({', '.join(values)})"

    def insert(self) -> Statement:
        conflict = self.one_of("", "", " ON CONFLICT (id) DO NOTHING", " ON CONFLICT DO NOTHING",
                               " ON CONFLICT (id) DO UPDATE SET v = t.v + excluded.v",
                               " ON CONFLICT (id) DO UPDATE SET v = excluded.v WHERE t.v < 2")
        rows = self.new_row()
        if not self.is_exact and "UPDATE" not in conflict and self.chance(0.25):
            rows += ", " + self.new_row()
        return self.returning(f"INSERT INTO t VALUES {rows}{conflict}")

    def log(self) -> Statement:
        return Statement(self.one_of(f"INSERT INTO log (v) VALUES ({self.number()})",
                                     f"INSERT INTO log (v) SELECT v FROM t WHERE {self.target()}",
                                     "INSERT INTO log (v) SELECT count(*) FROM log"))

    def statement(self, is_last: bool = True) -> Statement:
        """Anomalies mostly need a read, and then a write."""

        def delete() -> Statement:
            return self.returning(f"DELETE FROM t WHERE {self.target()}")

        makers = [self.query, self.locking, self.update, delete, self.insert, self.log]
        return self.random.choices(makers, [2, 1, 9, 2, 4, 1] if is_last else [8, 3, 6, 1, 2, 1])[0]()

    def client(self, level: str, length: int, count: int) -> Client:
        # Nothing could catch an error of a statement by itself.
        if not self.is_exact and count == 2 and self.chance(0.1):
            alone = Statement(f"UPDATE t SET v = {self.pick([0, 2, 3])} WHERE {self.one_row()}")
            return Client(None, [alone if self.chance(0.7) else self.query()])
        return Client(level, [self.statement(s + 1 == length) for s in range(length)], self.chance(0.08))

    def workload(self) -> Workload:
        limits = self.one_of("", "", " NOT NULL", " CHECK (v BETWEEN 0 AND 3)")
        unique = ", u int UNIQUE" if self.has_unique else ""
        tables = [f"CREATE TABLE t (id int PRIMARY KEY, v int{limits}{unique})",
                  f"CREATE TABLE log ({'n serial, ' if self.has_serial else ''}v int)"]
        rows = [f"({key}, {self.pick([0, 1, 1, 2])}{f', {key}' if self.has_unique else ''})"
                for key in range(1, self.top + 1)]
        count = 2 if self.is_exact else self.pick([2, 2, 3])
        mixes = [LEVELS, LEVELS, LEVELS[:1], LEVELS[2:], LEVELS[2:]]
        known = LEVELS[:2] if self.is_exact else self.random.choice(mixes)
        lengths = [2, 2, 2, 2, 3] if count == 2 else [1, 2, 2]
        clients = [self.client(self.random.choice(known), self.pick(lengths), count) for _ in range(count)]
        if not self.is_exact and self.chance(0.15):
            clients[1] = clients[0]
        keys = "id + 7 * COALESCE(u, 0)" if self.has_unique else "id"
        views = [f"SELECT {keys} AS a, COALESCE(v, -9) AS b FROM t",
                 f"SELECT {'n' if self.has_serial else '0'} AS a, COALESCE(v, -9) AS b FROM log"]
        # A row can be deleted after DO UPDATE has found it, and before the same statement locks it.
        texts = " ".join(each.text for client in clients for each in client.statements)
        is_exact = self.is_exact and not ("DELETE" in texts and "DO UPDATE" in texts)
        filling = [f"INSERT INTO t VALUES {', '.join(rows)}",
                   f"INSERT INTO log (v) VALUES {self.one_of('(1)', '(1), (2)')}"]
        return Workload(tables, filling, clients, [Statement(view, True) for view in views], is_exact)


def code_of(statement: Statement, name: str) -> str:
    if not statement.gives_rows:
        return f'x = sql("{statement.text}"); {name} = x; x %= 3;'
    return f'n = 0; for (row : sql("{statement.text}")) n += digest(row.a, row.b); {name} = n; x = n % 3;'


def client_code(client: Client, number: int, catches: bool) -> str:
    body = "".join(f"\n    {code_of(each, f'r{number}_{s}')}" for s, each in enumerate(client.statements))
    if client.level is None:
        return body
    handler = f" catch (error) {{ e{number} = code(error); }}" if catches else ""
    return f"transaction ({client.level}) {{{body}{' rollback;' if client.rolls_back else ''}\n  }}{handler}"


def model_of(workload: Workload, *, catches: bool = True, one_at_a_time: bool = False) -> str:
    """With `one_at_a_time`, any of the clients run one after another, and the others say that they failed."""
    lines = ["database {", *(f'  "{text}";' for text in workload.tables + workload.rows), "}", DIGEST,
             "int code(SqlError error) {",
             *(f"  if (error == {name}) return {number + 1};" for number, name in enumerate(ERRORS)),
             "  return 0;\n}", "semaphore done = 0;", "mutex turn;",
             *(f"int {name} = {0 if name[0] == 'e' else NOT_RUN};" for name in workload.names())]
    for number, client in enumerate(workload.clients):
        code = client_code(client, number, catches)
        if one_at_a_time:
            code = f"if (choose(bool)) e{number} = 1; else with turn {{ {code} }}"
        lines.append(f"thread C{number} {{\n  int x = 1, n = 0;\n  {code}\n  up(done);\n}}")
    views = "".join(f"\n  {code_of(view, f't{number}')}" for number, view in enumerate(workload.views))
    lines.append("thread Main {\n  int x = 0, n = 0;\n"
                 f"  for (i : {len(workload.clients)}) down(done);{views}\n}}")
    return "\n".join(lines) + "\n"


@dataclass(frozen=True)
class Answer:
    verdict: str  # Or the kind of the violation.
    outcomes: frozenset[Outcome]


def ask(heddle: str, model: str, arguments: list[str], names: list[str]) -> Answer:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "workload.hed")
        path.write_text(model)
        flags = [*arguments[1:], "--json", "--jobs", "1", "--max-states", "3000000"]
        done = subprocess.run([heddle, arguments[0], str(path), *flags],
                              capture_output=True, check=False)
    result = json.loads(done.stdout or '{"verdict": "error"}')
    if result["verdict"] not in ("verified", "violated"):
        raise AssertionError(f"heddle {arguments}: {result.get('message')} {done.stderr!r}\n{model}")
    rows = frozenset(tuple(row[name] for name in names) for row in result.get("outcomes", []))
    return Answer(result.get("kind", "verified"), rows)
