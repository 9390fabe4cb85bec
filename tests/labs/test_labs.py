"""usage: test_labs.py HEDDLE

Grades the files of each lab in models/labs. The solution must pass. Each other file has a line
`// fails: KIND WORDS`, and must fail with that kind of violation and those words in the reason.
"""

import json
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

LABS = Path(__file__).resolve().parents[2] / "models" / "labs"
HEDDLE = sys.argv.pop(1)


def grades_of(lab: Path, folder: Path) -> list[dict]:
    done = subprocess.run([HEDDLE, "grade", lab, folder, "--json"], capture_output=True, check=False)
    return list(json.loads(done.stdout)["submissions"])


class Labs(unittest.TestCase):
    def test_each_lab(self) -> None:
        labs = sorted(LABS.glob("*/lab.hed"))
        self.assertGreaterEqual(len(labs), 12)
        for lab in labs:
            with self.subTest(lab=lab.parent.name):
                self.assertIn(f"({lab.parent.name}/lab.hed)", (LABS / "README.md").read_text("utf-8"))
                grades = {Path(grade["submission"]): grade for grade in grades_of(lab, lab.parent)}
                self.assertEqual(sorted(path.stem.split("-")[0] for path in grades),
                                 ["solution", "starter", "wrong", "wrong"])
                for path, grade in grades.items():
                    self.judge(path, grade)

    def test_doing_nothing_or_spinning_passes_no_lab(self) -> None:
        for lab in LABS.glob("*/lab.hed"):
            wanted = re.findall(r"  (void|int) (\w+\(.*?\))", lab.read_text("utf-8").partition("require:")[0])
            idle = "".join(f"{kind} {head} {{ {'return 0;' * (kind == 'int')} }}" for kind, head in wanted)
            # It keeps changing something, so it is no deadlock.
            spin = "struct S { bool b; }" + "".join(
                f"{kind} {head} {{ S s = new S(); while (true) s.b = !s.b; }}" for kind, head in wanted)
            for text in idle, spin:
                with self.subTest(lab=lab.parent.name, text=text):
                    self.assertEqual(self.result(lab, text), "fail")

    def test_one_big_lock_passes_no_lab_about_concurrency(self) -> None:
        answers = {
            "bridge": "void arrive(int s) { lock(m); } void depart(int s) { unlock(m); }",
            "fair-semaphore": "mutex k[PERMITS]; void acquire(int me) { lock(k[me % PERMITS]); }"
                              "void give_back(int me) { unlock(k[me % PERMITS]); }",
            "bank": "void add(int to, int n) { set_balance(to, balance(to) + n); }"
                    "void transfer(int a, int b, int n) { with m { add(a, -n); add(b, n); } }"
                    "int total() { int n; with m { for (i : N) n += balance(i); } return n; }",
        }
        for name, text in answers.items():
            self.assertEqual(self.result(LABS / name / "lab.hed", "mutex m;" + text), "fail", name)

    def result(self, lab: Path, text: str) -> str:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "answer.hed").write_text(text, "utf-8")
            return str(grades_of(lab, Path(folder))[0]["result"])

    def judge(self, path: Path, grade: dict) -> None:
        self.assertEqual(grade["result"], "pass" if path.stem == "solution" else "fail", grade["feedback"])
        if path.stem == "solution":
            return
        ((kind, words),) = re.findall(r"^// fails: (\S+) ?(.*)$", path.read_text("utf-8"), re.M)
        first = next(check for check in grade["checks"] if check["result"] == "fail")
        self.assertEqual(first["kind"], kind, grade["feedback"])
        self.assertIn(words, first["reason"], grade["feedback"])


if __name__ == "__main__":
    unittest.main()
