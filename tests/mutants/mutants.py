#!/usr/bin/env python3
"""Break each side condition in rules.txt in turn, and see that a test fails.

The faults go into the sources all at once, each behind a switch, so one build is enough. The sources are
put back at the end.
"""

import argparse
import os
import re
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SWITCH = """#pragma GCC diagnostic ignored "-Wextra"
#ifndef HEDDLE_MUTANT
#define HEDDLE_MUTANT
#include <cstdlib>
inline const int heddle_mutant = std::getenv("HEDDLE_MUTANT") ? std::atoi(std::getenv("HEDDLE_MUTANT")) : -1;
#endif
"""
PROGRAMS = ("campaign", "reductions", "cluster", "liveness", "transactions", "linearizable", "memory",
            "databases", "promela")
SECONDS_FOR_A_TEST = 300


@dataclass(frozen=True)
class Rule:
    name: str
    file: str
    code: str
    stand_in: str

    def span_in(self, text: str) -> tuple[int, int]:
        before, condition, after = (
            r"\s*".join(map(re.escape, re.findall(r"\w+|\S", part)))
            for part in re.split("[«»]", self.code))
        found = list(re.finditer(rf"{before}\s*({condition})\s*{after}", text))
        if len(found) != 1:
            raise SystemExit(f"{self.file} has {len(found)} places for the rule: {self.name}")
        return found[0].span(1)


def read_rules() -> list[Rule]:
    entries = Path(__file__).with_name("rules.txt").read_text().split("\n\n")[1:]
    return [Rule(*(line.strip() for line in entry.splitlines())) for entry in entries]


def mutated(file: str, rules: list[Rule]) -> str:
    text = (ROOT / file).read_text()
    edits = []
    for number, rule in enumerate(rules):
        if rule.file == file:
            start, end = rule.span_in(text)
            edits += [(start, f"(heddle_mutant == {number} ? ({rule.stand_in}) : ("), (end, "))")]
    for position, insertion in sorted(edits, reverse=True):
        text = text[:position] + insertion + text[position:]
    return SWITCH + text


def name_of(test: list[str]) -> str:
    return test[-1] if test[1] == "test" else Path(test[0]).name.removeprefix("test_")


def tests_for(rule: Rule, build: Path) -> list[list[str]]:
    """Those that are named like a folder of the rule's file come first."""
    folders = sorted(str(each.relative_to(ROOT)) for each in (ROOT / "tests/cases").iterdir())
    tests = [[f"{build}/heddle", "test", "--max-time", "5", folder] for folder in [*folders, "models"]]
    tests += [[f"{build}/tests/test_{program}", "--abort-after=1"] for program in PROGRAMS]
    return sorted(tests, key=lambda test: Path(name_of(test)).name[:6] not in rule.file)


def fails(test: list[str], number: int) -> bool:
    done = subprocess.run(["timeout", str(SECONDS_FOR_A_TEST), *test], cwd=ROOT, capture_output=True,
                          env=os.environ | {"HEDDLE_MUTANT": str(number)})
    return done.returncode != 0


def count_survivors(rules: list[Rule], build: Path) -> int:
    subprocess.run(["cmake", "--build", build, "--parallel", str(os.cpu_count()), "--target", "heddle",
                    *(f"test_{program}" for program in PROGRAMS)], check=True)
    passing: list[list[str]] = []
    survivors = 0
    for number, rule in enumerate(rules):
        start = time.monotonic()
        catcher = next((test for test in tests_for(rule, build) if fails(test, number)), None)
        if catcher and catcher not in passing:
            if fails(catcher, -1):
                raise SystemExit(f"{name_of(catcher)} fails with no rule broken")
            passing.append(catcher)
        survivors += catcher is None
        verdict = name_of(catcher) if catcher else "NOT CAUGHT"
        print(f"{verdict:26} {time.monotonic() - start:4.0f} s  {rule.name}", flush=True)
    return survivors


def in_turn(rules: list[Rule], count: int) -> list[Rule]:
    """So many, and with each commit the next ones."""
    commits = int(subprocess.check_output(["git", "rev-list", "--count", "HEAD"], cwd=ROOT))
    return [rules[(commits * count + offset) % len(rules)] for offset in range(count)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", nargs="?", type=Path,
                        help="a build with tests; without it, only check that the rules fit the code")
    parser.add_argument("--only", default="", help="the rules whose names or files match this pattern")
    parser.add_argument("--rotate", type=int, metavar="N", help="only N of them, which depend on the commit")
    arguments = parser.parse_args()
    rules = [rule for rule in read_rules() if re.search(arguments.only, f"{rule.name} {rule.file}")]
    rules = in_turn(rules, arguments.rotate) if arguments.rotate else rules
    broken = {file: mutated(file, rules) for file in {rule.file for rule in rules}}
    if arguments.build is None:
        return 0
    if subprocess.run(["git", "diff", "--quiet", "--", *broken], cwd=ROOT).returncode != 0:
        raise SystemExit("commit your changes first, since this edits the sources")
    originals = {file: (ROOT / file).read_text() for file in broken}
    try:
        for file, text in broken.items():
            (ROOT / file).write_text(text)
        return 1 if count_survivors(rules, arguments.build.resolve()) else 0
    finally:
        for file, text in originals.items():
            (ROOT / file).write_text(text)


if __name__ == "__main__":
    sys.exit(main())
