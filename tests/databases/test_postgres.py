#!/usr/bin/python3
"""Holds heddle against a real PostgreSQL, in a private cluster.

usage: test_postgres.py HEDDLE [unittest's arguments]

HEDDLE_SEEDS sets how many workloads it tries, and HEDDLE_FIRST_SEED where they start.
"""

import itertools
import json
import os
import random
import re
import shlex
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from psycopg import pq

import divisions
from cluster import ISOLATION_TESTER, private_cluster
from interleavings import Connection, Server
from workloads import Generator, ask, model_of

HEDDLE = os.path.abspath(sys.argv.pop(1))
FIRST = int(os.environ.get("HEDDLE_FIRST_SEED", 0))
SEEDS = range(FIRST, FIRST + int(os.environ.get("HEDDLE_SEEDS", 60)))
MODELS = Path(__file__).resolve().parents[2] / "models" / "databases"
RUNS_OF_THREE_CLIENTS = 30
DIVISION_BY_ZERO, CARDINALITY_VIOLATION = b"22012", b"21000"
# isolationtester cannot force a plan. test_a_subquery_runs_again_as_in_a_nested_loop shows this one.
NEEDS_A_PLAN = MODELS / "limit-under-in.hed"
EXPECTS_VIOLATION = re.compile(r"^// expect: ((?:check|serial)\b.*?) => (?!verified|error)", re.M)


MESSAGES = {"could not serialize": "SERIALIZATION_FAILURE", "deadlock detected": "DEADLOCK_DETECTED",
            "duplicate key": "UNIQUE_VIOLATION", "violates check": "CHECK_VIOLATION",
            "violates not-null": "NOT_NULL_VIOLATION", "could not obtain lock": "LOCK_NOT_AVAILABLE"}


def alone(setup: list[str], body: str) -> str:
    """A model with one client."""
    statements = "".join(f'"{statement}";' for statement in setup)
    return f"database {{ {statements} }} thread T {{ {body} }}"


def rows_in(text: str) -> list[str]:
    return sorted(re.findall(r"\([^)]*\)", text.replace("'", "")))


def outcomes_in(output: str) -> dict[str, tuple[bool, str]]:
    """By step of isolationtester's output: whether it waited, and its error or its rows."""
    found: dict[str, tuple[bool, str]] = {}
    for name, line, rest in re.findall(r"^step (\w+): (.*)\n((?:(?!step ).*\n)*)", output, re.M):
        errors = [error for message, error in MESSAGES.items() if message in rest]
        assert errors or "ERROR" not in rest, rest
        table = re.search(r"^[-+]+\n((?:.*\n)*?)\(\d+ rows?\)", rest, re.M)
        spelt = {"t": "true", "f": "false", "": "NULL"}
        rows = ["(" + ", ".join(spelt.get(cell.strip(), cell.strip()) for cell in row.split("|")) + ")"
                for row in (table[1].splitlines() if table else [])]
        waited = name in found or line.endswith("<waiting ...>")
        found[name] = (waited, errors[0] if errors else " ".join(rows))
    return found


class AgainstPostgres(unittest.TestCase):
    address = ""

    @classmethod
    def setUpClass(cls) -> None:
        cls.address = cls.enterClassContext(private_cluster())

    def test_every_outcome_of_the_server_is_one_of_the_model(self) -> None:
        server = Server(self.address)
        shown = allowed = exact = 0
        for seed in SEEDS:
            workload = Generator(seed).workload()
            text = model_of(workload)
            with self.subTest(seed=seed):
                model = ask(HEDDLE, text, ["outcomes"], workload.names())
                self.assertEqual(model.verdict, "verified", text)
                server.prepare(workload, scans_tables=seed % 2 == 0)
                if len(workload.clients) == 2:
                    real = server.every_outcome(workload)
                else:
                    real = server.some_outcomes(workload, RUNS_OF_THREE_CLIENTS, random.Random(seed))
                # Which of two deadlocked transactions fails depends on the server's timers.
                for _ in range(3):
                    if workload.is_exact and model.outcomes - real.keys():
                        real |= server.every_outcome(workload)
                context = f"{workload.names()}\n{text}"
                self.assertEqual({key: real[key] for key in real.keys() - model.outcomes}, {}, context)
                if workload.is_exact:
                    self.assertEqual(model.outcomes - real.keys(), set(), context)
                shown += len(real)
                allowed += len(model.outcomes)
                exact += workload.is_exact
        server.monitor.run("DROP TABLE IF EXISTS t, log")
        print(f"{len(SEEDS)} workloads, {exact} with equal sets;",
              f"the server showed {shown} of {allowed} outcomes")

    def test_the_server_takes_whatever_sql_heddle_takes(self) -> None:
        connection = Connection(self.address)
        taken = 0
        for seed in SEEDS:
            generator = Generator(seed)
            tables = generator.workload().tables
            words = re.findall(r"\w+|[<>=]+|\S", generator.statement(seed % 3 == 0).text.replace(":x", "1"))
            others = re.findall(r"\w+|[<>=]+|\S", generator.statement(seed % 3 == 0).text.replace(":x", "1"))
            place = generator.random.randrange(len(words))
            words[place:place + seed % 2] = generator.random.sample(others, seed // 2 % 2 or 1 - seed % 2)
            text = " ".join(words)
            model = alone(tables, f'sql("{text}");').encode()
            if subprocess.run([HEDDLE, "ir", "/dev/stdin"], input=model, capture_output=True).returncode:
                continue
            taken += 1
            connection.run("; ".join(["BEGIN", *tables]))
            result = connection.link.exec_(f"PREPARE probe AS {text}; DEALLOCATE probe".encode())
            connection.run("ROLLBACK")
            with self.subTest(text=text):
                self.assertNotEqual(result.status, pq.ExecStatus.FATAL_ERROR, result.error_message)
        self.assertGreater(taken, 0)

    def test_a_condition_fails_if_a_plan_of_the_server_does(self) -> None:
        connection = Connection(self.address)
        failed = verified = 0
        for seed in SEEDS:
            text = divisions.query(random.Random(seed))
            filled = text.replace(":zero", "0").replace(":one", "1").encode()
            errors = set()
            for plan, statistics in itertools.product(divisions.PLANS, ["", "ANALYZE a, b"]):
                settings = [f"SET LOCAL enable_{method} = off" for method in plan]
                connection.run("; ".join(["BEGIN", *divisions.SETUP, statistics, *settings]))
                errors.add(connection.link.exec_(filled).error_field(pq.DiagnosticField.SQLSTATE))
                connection.run("ROLLBACK")
            model = alone(divisions.SETUP, f'int zero = 0; int one = 1; sql("{text}");')
            verdict = ask(HEDDLE, model, ["check"], []).verdict
            failed += errors != {None}
            verified += verdict == "verified"
            with self.subTest(text=text):
                self.assertLessEqual(errors, {None, DIVISION_BY_ZERO, CARDINALITY_VIOLATION})
                self.assertIn(verdict, ["sql", "verified"] if errors == {None} else ["sql"])
        print(f"of {len(SEEDS)} queries, {failed} failed on the server, and {verified} are verified")
        self.assertGreater(failed, 0)
        self.assertGreater(verified, (len(SEEDS) - failed) / 2)

    def test_a_subquery_runs_again_as_in_a_nested_loop(self) -> None:
        connection = Connection(self.address)
        table = "CREATE TABLE jobs (id int PRIMARY KEY, v int)"
        rows = [f"INSERT INTO jobs VALUES ({key}, {key % 2})" for key in (1, 2, 4, 8)]
        for subject, limit in ("id", "LIMIT 1"), ("id", "LIMIT 2"), ("v", "LIMIT 1"), ("v", ""):
            text = (f"DELETE FROM jobs WHERE {subject} IN "
                    f"(SELECT {subject} FROM jobs WHERE id > {0 if limit else 4} ORDER BY id DESC {limit} "
                    "FOR UPDATE)")
            left = "SELECT COALESCE(sum(id), 0) FROM jobs"
            real = set()
            for order, statistics in itertools.product(itertools.permutations(rows), ["", "ANALYZE jobs"]):
                connection.run("; ".join(["BEGIN", table, order[0], statistics, *order[1:], text]))
                real.add((int(connection.run(left).get_value(0, 0) or b""),))
                connection.run("ROLLBACK")
            model = alone([table, *rows], f'sql("{text}"); left = sql("{left}");')
            with self.subTest(text=text):
                self.assertGreater(len(real), 1)
                self.assertEqual(ask(HEDDLE, f"int left; {model}", ["outcomes"], ["left"]).outcomes, real)

    def test_each_counterexample_shows_on_the_server(self) -> None:
        exported = 0
        for model in sorted(set(MODELS.glob("*.hed")) - {NEEDS_A_PLAN}):
            for command in EXPECTS_VIOLATION.findall(model.read_text()):
                with self.subTest(model=model.name, command=command):
                    self.reproduce(model, shlex.split(command))
                    exported += 1
        self.assertGreater(exported, 0)
        print(f"{exported} counterexamples ran as heddle says")

    def reproduce(self, model: Path, command: list[str]) -> None:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "test.spec")
            done = subprocess.run([HEDDLE, *command, str(model), "--isolation-spec", str(path), "--json"],
                                  capture_output=True)
            self.assertTrue(json.loads(done.stdout)["isolation_spec"]["forced"])
            spec = path.read_text()
        output = subprocess.run([ISOLATION_TESTER, self.address], input=spec, text=True, capture_output=True,
                                check=True, timeout=60).stdout
        real = outcomes_in(output)
        for name, comment in re.findall(r"^step (\w+) .*\n(?:  # (.*))?", spec, re.M):
            waited, outcome = real[name]
            context = f"{name}\n{spec}\n{output}"
            if "DEADLOCK_DETECTED" not in comment:
                self.assertEqual(waited, comment.startswith("waits"), context)
            if error := re.search(r"gets (\w+)", comment):
                self.assertEqual(outcome, error[1], context)
            elif comment != "waits":
                self.assertEqual(rows_in(outcome), rows_in(comment), context)
                self.assertNotIn(outcome, MESSAGES.values(), context)


if __name__ == "__main__":
    unittest.main()
