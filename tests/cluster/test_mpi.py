"""usage: test_mpi.py HEDDLE HEDDLE_MPI

Runs heddle-mpi under Open MPI's mpirun.
"""

import json
import os
import signal
import subprocess
import sys
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HEDDLE, HEDDLE_MPI = (str(Path(sys.argv.pop(1)).resolve()) for _ in range(2))
MPIRUN = ["mpirun", "--quiet", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none",
          "--mca", "mpi_yield_when_idle", "1"]
LARGE = ["check", "benchmarks/raw.hed", "-D", "N=24", "--jobs", "1", "--json"]
CASES = [["check", "benchmarks/treiber.hed"], ["check", "benchmarks/commit.pml"],
         ["outcomes", "models/protocols/alternating-bit.hed", "--of", "delivered", "--property", "none"],
         ["check", "models/protocols/paxos.hed", "-D", "QUORUM=1"],
         ["check", "models/linearizable/michael-scott-queue.hed"],
         ["check", "models/databases/job-queue.hed"]]


def run(command):
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=120)
    return done.returncode, json.loads(done.stdout)


def answer(command):
    code, result = run([*command, "--jobs", "1", "--json"])
    return code, result["verdict"], result.get("outcomes")


def children(pid):
    return [int(child) for task in Path(f"/proc/{pid}/task").iterdir()
            for child in (task / "children").read_text().split()]


class Processes(unittest.TestCase):
    def test_they_give_the_answer_of_one(self):
        for case in CASES:
            for count in "1235":
                with self.subTest(case=case, count=count):
                    together = answer([*MPIRUN, "-n", count, HEDDLE_MPI, *case])
                    self.assertEqual(together, answer([HEDDLE, *case]))

    def test_bad_input_is_reported_once(self):
        for case in (["check", "missing.hed"], ["fix", "benchmarks/raw.hed"],
                     ["check", "benchmarks/fed.hed"]):
            self.assertEqual(answer([*MPIRUN, "-n", "3", HEDDLE_MPI, *case])[:2], (2, "error"))

    def test_they_must_read_the_same_model(self):
        first = [*MPIRUN, "-n", "1", HEDDLE_MPI, "check", "benchmarks/raw.hed", "--json",
                 ":", "-n", "1", HEDDLE_MPI]
        for other, words in (("benchmarks/bank.hed", "another model"), ("missing.hed", "could not read"),
                             ("benchmarks/raw.hed --assertions ignore", "another model")):
            code, result = run([*first, "check", *other.split()])
            self.assertEqual(code, 2)
            self.assertIn(words, result["message"])

    def test_one_that_runs_out_of_memory_ends_them_all(self):
        code, result = run([*MPIRUN, "-n", "1", HEDDLE_MPI, *LARGE, ":", "-n", "1", HEDDLE_MPI, *LARGE,
                            "--max-memory", "12M"])
        self.assertEqual((code, result["verdict"]), (3, "incomplete"))

    def test_one_that_is_killed_ends_them_all(self):
        with subprocess.Popen([*MPIRUN, "-n", "2", HEDDLE_MPI, *LARGE], cwd=ROOT, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.PIPE) as job:
            assert job.stderr is not None
            self.assertIn("searching", job.stderr.readline())
            os.kill(children(job.pid)[-1], signal.SIGKILL)
            output, _ = job.communicate(timeout=60)
        self.assertNotEqual(job.returncode, 0)
        self.assertNotIn("verified", output)


if __name__ == "__main__":
    unittest.main()
