#!/usr/bin/env python3
"""Generates histories that are hard to decide, and times heddle on them.

Clients share a correct object. Some of their operations time out, and then take effect late or never. A case
may then tamper with the record. A row gives the median and the worst CPU time over the seeds.
"""

import argparse
import json
import random
import resource
import statistics
import subprocess
import sys
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any


@dataclass
class Operation:
    process: int
    name: str
    value: Any
    call: int
    end: int | None = None
    failed: bool = False


History = list[Operation]


@dataclass(frozen=True)
class Case:
    name: str
    type: str
    operations: int
    clients: int
    timeouts: int
    values: int  # 0 for distinct ones
    seconds: float  # the target at the plain size
    verdicts: tuple[str, ...]
    tamper: Callable[[History, random.Random], None] | None = None


class Object:
    """A register, a queue, a counter or a set, as the case asks."""

    def __init__(self, case: Case, rng: random.Random) -> None:
        self.case, self.rng = case, rng
        self.value: int | None = 0 if case.type == "counter" else None
        self.items: deque[int] = deque()
        self.fresh = 0

    def pick(self) -> int:
        self.fresh += 1
        return self.rng.randrange(self.case.values) if self.case.values else self.fresh

    def invent(self) -> tuple[str, Any]:
        chance = self.rng.random()
        if self.case.type == "queue":
            return ("enq", self.pick()) if chance < 0.5 else ("deq", None)
        if self.case.type != "cas-register":
            return ("add", self.pick() + 1) if chance < 0.8 else ("read", None)
        if chance < 2 / 3:
            return ("write", self.pick()) if chance < 1 / 3 else ("read", None)
        return "cas", [self.pick() if self.case.values else self.value, self.pick()]

    def perform(self, operation: Operation) -> None:
        is_set = self.case.type == "set"
        if operation.name == "read":
            operation.value = list(self.items) if is_set else self.value
        elif operation.name == "deq":
            operation.value = self.items.popleft() if self.items else None
        elif operation.name == "enq" or is_set:
            self.items.append(operation.value)
        elif operation.name == "add":
            self.value += operation.value
        elif operation.name == "write":
            self.value = operation.value
        elif operation.value[0] == self.value:
            self.value = operation.value[1]
        else:
            operation.failed = True


def simulate(case: Case, rng: random.Random) -> History:
    shared = Object(case, rng)
    timeouts = set(rng.sample(range(case.operations), case.timeouts))
    free = [(0.0, client) for client in range(case.clients)]
    history: History = []
    effects: list[tuple[float, int]] = []
    for i in range(case.operations):
        free.sort()
        now, client = free.pop(0)
        call = now + rng.expovariate(3)
        effect = call + rng.expovariate(1)
        end = effect + rng.expovariate(1)
        free.append((end, client))
        returned = None if i in timeouts else round(end * 1e6)
        history.append(Operation(client, "", None, round(call * 1e6), returned))
        effects.append((effect + (rng.expovariate(0.2) if i in timeouts else 0), i))
    for _, i in sorted(effects):
        history[i].name, history[i].value = shared.invent()
        if i not in timeouts or rng.random() < 0.5:
            shared.perform(history[i])
    return [operation for operation in history if not (operation.failed and operation.end is not None)]


def late_results(history: History, name: str) -> History:
    last_quarter = history[len(history) * 3 // 4:]
    return [op for op in last_quarter if op.name == name and op.end and op.value is not None]


def read_unwritten(history: History, rng: random.Random) -> None:
    rng.choice(late_results(history, "read")).value = -1


def read_stale(history: History, rng: random.Random) -> None:
    """Amid the other clients, one writes two values of its own and then reads the first."""
    now = rng.choice(late_results(history, "read")).call
    for i, (name, value) in enumerate([("write", -1), ("write", -2), ("read", -1)]):
        history.append(Operation(-1, name, value, now + 2 * i, now + 2 * i + 1))


def read_old(history: History, rng: random.Random) -> None:
    """Some reads repeat an earlier result. A timeout may happen to explain each."""
    reads = late_results(history, "read")
    for i in rng.sample(range(10, len(reads)), 3):
        reads[i].value = reads[i - 10].value


def swap_results(history: History, rng: random.Random) -> None:
    removals = late_results(history, "deq")
    one = rng.choice(removals)
    other = rng.choice([op for op in removals if op.value != one.value])
    one.value, other.value = other.value, one.value


LEGAL, ILLEGAL, EITHER = ("verified",), ("violated",), ("verified", "violated")
CASES = [
    Case("register, timeouts", "cas-register", 2000, 10, 50, 5, 0.1, LEGAL),
    Case("register, timeouts, unwritten read", "cas-register", 2000, 10, 50, 5, 0.1, ILLEGAL, read_unwritten),
    Case("register, timeouts, stale read", "cas-register", 2000, 10, 50, 5, 0.1, ILLEGAL, read_stale),
    Case("register, timeouts, old reads", "cas-register", 500, 5, 40, 5, 0.1, EITHER, read_old),
    Case("register, 50 clients", "cas-register", 1000, 50, 0, 5, 1, LEGAL),
    Case("register, 50 clients, timeouts, stale read", "cas-register", 1000, 50, 40, 5, 1, ILLEGAL,
         read_stale),
    Case("register, 50 clients, distinct values", "cas-register", 1000, 50, 0, 0, 1, LEGAL),
    Case("queue, swapped results", "queue", 400, 10, 0, 5, 1, EITHER, swap_results),
    Case("queue, crashes", "queue", 400, 10, 8, 5, 1, LEGAL),
    Case("queue, crashes, swapped results", "queue", 400, 10, 8, 5, 1, EITHER, swap_results),
    Case("counter, timeouts", "counter", 1000, 10, 40, 5, 1, LEGAL),
    Case("counter, timeouts, old reads", "counter", 1000, 10, 40, 5, 1, EITHER, read_old),
    Case("set, timeouts", "set", 1000, 10, 40, 0, 1, LEGAL),
    Case("set, timeouts, old reads", "set", 1000, 10, 40, 0, 1, ILLEGAL, read_old),
]


def write(case: Case, seed: int, path: Path) -> None:
    rng = random.Random(seed)
    history = simulate(case, rng)
    if case.tamper:
        case.tamper(history, rng)
    with path.open("w") as file:
        for op in history:
            line = {"process": op.process, "op": op.name, "value": op.value, "call": op.call}
            print(json.dumps(line | {"return": op.end}), file=file)


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(case: Case, scale: int, options: argparse.Namespace) -> bool:
    """Prints one row. At a larger scale the target grows in proportion."""
    case = replace(case, operations=case.operations * scale, timeouts=case.timeouts * scale)
    times, verdicts = [], []
    for seed in range(options.seeds):
        name = case.name.replace(",", "").replace(" ", "-")
        path = options.folder / f"{name}-{case.operations}-{seed}.jsonl"
        write(case, seed, path)
        before = cpu_seconds()
        flags = ["--type", case.type, "--json", "--max-time", options.max_time]
        run = subprocess.run([options.heddle, "history", path, *flags], capture_output=True, check=False)
        verdicts.append(json.loads(run.stdout)["verdict"])
        times.append(cpu_seconds() - before)
    met = max(times) <= case.seconds * scale and all(verdict in case.verdicts for verdict in verdicts)
    counts = ", ".join(f"{verdicts.count(verdict)} {verdict}" for verdict in sorted(set(verdicts)))
    print(f"| {case.name} | {case.operations} | {case.timeouts} | {counts} | {statistics.median(times):.3f} "
          f"| {max(times):.3f} | {'met' if met else 'missed'} |", flush=True)
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("heddle")
    parser.add_argument("folder", type=Path, help="where the histories are written")
    parser.add_argument("--scales", type=int, nargs="+", default=[1, 10])
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--max-time", default="20", help="seconds for each history")
    parser.add_argument("--only", default="", help="run the cases whose names have this text")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    print("| history | operations | timeouts | verdicts | median, s | worst, s | target |")
    print("|---|---|---|---|---|---|---|")
    cases = [case for case in CASES if options.only in case.name]
    rows = [measure(case, scale, options) for case in cases for scale in options.scales]
    return 0 if all(rows) else 1


if __name__ == "__main__":
    sys.exit(main())
