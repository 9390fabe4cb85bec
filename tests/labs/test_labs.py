"""usage: test_labs.py HEDDLE

Grades the files of each lab in models/labs. The solution must pass. Each other file has a line
`// fails: KIND WORDS`, and must fail with that kind of violation and those words in the reason.
"""

import json
import re
import subprocess
import sys
import unittest
from pathlib import Path

LABS = Path(__file__).resolve().parents[2] / "models" / "labs"
HEDDLE = sys.argv.pop(1)


class Labs(unittest.TestCase):
    def test_each_lab(self) -> None:
        labs = sorted(LABS.glob("*/lab.hed"))
        self.assertGreaterEqual(len(labs), 12)
        for lab in labs:
            with self.subTest(lab=lab.parent.name):
                self.assertIn(f"({lab.parent.name}/lab.hed)", (LABS / "README.md").read_text("utf-8"))
                done = subprocess.run([HEDDLE, "grade", lab, lab.parent, "--json"], capture_output=True, check=False)
                self.assertEqual(done.returncode, 1, done.stdout)
                grades = {Path(grade["submission"]): grade for grade in json.loads(done.stdout)["submissions"]}
                self.assertEqual(sorted(path.stem.split("-")[0] for path in grades),
                                 ["solution", "starter", "wrong", "wrong"])
                for path, grade in grades.items():
                    self.judge(path, grade)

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
