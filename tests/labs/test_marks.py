"""usage: test_marks.py HEDDLE

Tests what `heddle grade` makes of a class: points, limits, zip files, and the routes to a gradebook.
"""

import base64
import csv
import json
import os
import subprocess
import tarfile
import unittest
import zipfile
from pathlib import Path

from grading import CODE, GOOD, HEDDLE, RULES, WRONG, GradingCase, doing

RECIPES = Path(__file__).resolve().parents[2] / "docs" / "recipes"
WEIGHED = RULES.replace("// expect: check =>", "// points: 1.5, two threads\n// expect: check =>").replace(
    "// expect: check -D", "// points: 4, three, or more\n// expect: check -D") + CODE
FOR_TWO = "void add() { store(2); }"


class Marks(GradingCase):
    def zipped(self, members: dict) -> str:
        with zipfile.ZipFile("class.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            for name, text in members.items():
                archive.writestr(name, text)
        return "class.zip"

    def rows(self, *arguments: str) -> list[tuple]:
        return [(each["student"], each["id"], each["result"]) for each in self.grades(*arguments)]

    def test_points_name_and_weigh_a_check(self) -> None:
        self.write("lab.hed", WEIGHED)
        (grade,) = self.grades(self.write("ada.hed", FOR_TWO), "--csv", "out.csv")
        self.assertEqual([(check["name"], check["score"]) for check in grade["checks"]],
                         [("two threads", 1.5), ("three, or more", 0)])
        self.assertIn("score: 1.5 of 5.5\n\nthree, or more: final", grade["feedback"])
        (row,) = csv.DictReader(Path("out.csv").read_text("utf-8").splitlines())
        self.assertEqual([row[key] for key in ("student", "score", "max_score")], ["ada", "1.5", "5.5"])

    def test_a_bad_points_line_is_refused(self) -> None:
        good = self.write("good.hed", GOOD)
        for points in "", "many", "-1", "1e2", "1001", "1,5", "2 two threads":
            self.assert_refused("bad `points` line",
                                self.write("bad.hed", WEIGHED.replace("1.5, two threads", points)), good)
        self.assert_refused("must come next", self.write("bad.hed", "// points: 1\n" + WEIGHED), good)
        self.assert_refused("did you mean `points`", self.write("bad.hed", "// point: 1\n" + WEIGHED), good)

    def test_a_check_can_ask_for_one_property(self) -> None:
        self.write("lab.hed", "// expect: check --property none => verified\n" + RULES + CODE)
        self.assertEqual(self.grade(WRONG)["score"], 1)
        self.write("lab.hed", "// expect: check --property gone => verified\n" + RULES + CODE)
        self.assert_refused("no property `gone`", "lab.hed", "ada.hed")

    def test_a_lab_may_import_and_a_submission_may_not(self) -> None:
        self.write("code.hed", CODE)
        self.write("lab.hed", RULES + 'import "code.hed";')
        self.assertEqual(self.grade(GOOD)["result"], "pass")
        self.assertIn("`all` (code.hed:14)", self.grade(WRONG)["feedback"])
        self.heddle("grade", "lab.hed", "ada.hed", "--html", "out.html")
        self.assertIn('"name":"code.hed"', Path("out.html").read_text("utf-8"))
        self.assert_rejected("void add(int n) { }", "code.hed:13:")
        self.assert_rejected(GOOD + "void assert(bool b) { }", "would hide the built-in")
        self.assert_rejected(f'import "{self.write("good.hed", GOOD)}";', "submission cannot")

    def test_one_fault_is_told_once(self) -> None:
        feedback = self.grade(WRONG)["feedback"]
        self.assertEqual(feedback.count("final property"), 1)
        self.assertTrue(feedback.endswith("check -D N=3: as for `check`\n"), feedback)

    def test_each_check_has_its_own_limit(self) -> None:
        for flag, words in ("--max-states 500", "500 states"), ("--max-time 0.2", "0.2 s"):
            self.write("lab.hed", f"// expect: check -D N=1 {flag} => verified\n" + RULES + CODE)
            grade = self.grade(doing("while (N == 1) fetch_add(n, 1);", "volatile int n;"))
            self.assertEqual([check["result"] for check in grade["checks"]], ["incomplete", "pass", "pass"])
            self.assertIn(words, grade["feedback"])

    def test_a_zip_from_moodle(self) -> None:
        archive = self.zipped({
            "Zoë Ng_7_assignsubmission_file/lock.hed": GOOD,
            "Zoë Ng_7_assignsubmission_onlinetext/onlinetext.html": "",
            "Zoë Ng_8_assignsubmission_file_/a/lab.hed": RULES + CODE,
            "Zoë Ng_8_assignsubmission_file_/a/mine.hed": "void add() {",
            "Bo_9_assignsubmission_file_lock.pdf": "",
            "__MACOSX/Bo_9_assignsubmission_file_lock.hed": GOOD})
        self.assertEqual(self.rows(archive),
                         [("Bo", "9", "ungraded"), ("Zoë Ng", "7", "pass"), ("Zoë Ng", "8", "rejected")])
        self.assertIn("mine.hed:1:", self.grades(archive)[2]["feedback"])
        self.assertEqual(self.heddle("grade", "lab.hed", archive).returncode, 3)

    def test_no_student_fails_while_a_file_is_untried(self) -> None:
        files = {f"{student}/{number:02}.hed": WRONG for student in ("ada", "bo") for number in range(11)}
        self.assertEqual([row[2] for row in self.rows(self.zipped(files | {"bo/00.hed": GOOD}))],
                         ["ungraded", "pass"])

    def test_a_copy_of_the_lab_is_not_among_the_ten(self) -> None:
        files = {f"ada/{number:02}.hed": WRONG for number in range(10)}
        self.assertEqual(self.rows(self.zipped(files | {"ada/lab.hed": RULES + CODE}))[0][2], "fail")

    def test_a_zip_from_canvas(self) -> None:
        archive = self.zipped({"all/ngzoe_LATE_701_9001_a.hed": WRONG, "all/li_702_text.html": "",
                               "all/ngzoe_LATE_701_9002_b-1.hed": GOOD, "all/lab_1_2.hed": WRONG})
        self.assertEqual([row[1:] for row in self.rows(archive)],
                         [("", "fail"), ("702", "ungraded"), ("701", "pass")])
        self.assertEqual(self.rows(archive)[2][0], "ngzoe")
        self.assertIn("  class.zip/all/ngzoe_LATE_701_9001_a.hed\n",
                      self.heddle("grade", "lab.hed", archive).stdout)

    def test_nothing_leaves_a_zip(self) -> None:
        link = zipfile.ZipInfo("link/a.hed")
        link.create_system, link.external_attr = 3, 0o120777 << 16
        archive = self.zipped({"../up.hed": GOOD, "/root.hed": GOOD, "a\\..\\..\\up.hed": GOOD,
                               link: os.path.abspath(self.write("good.hed", GOOD)),
                               "huge/a.hed": " " * 20_000_000, "ok/a.hed": GOOD})
        self.assertEqual(self.rows(archive, "--feedback", "out"),
                         [("huge", "", "rejected"), ("link", "", "ungraded"), ("ok", "", "pass")])
        self.assertEqual(sorted(os.listdir()), ["class.zip", "good.hed", "lab.hed", "out"])
        self.assertEqual(len(os.listdir("out")), 3)

    def test_a_bad_zip(self) -> None:
        self.assert_refused("cannot read not.zip", "lab.hed", self.write("not.zip", GOOD))
        self.assert_refused("is an input", "lab.hed", self.zipped({"a.hed": GOOD}), "--csv", "class.zip")
        self.zipped(dict.fromkeys((f"{n}.hed" for n in range(65)), "\n" * 4_200_000))
        self.assert_refused("256 MiB", "lab.hed", "class.zip")
        with zipfile.ZipFile("class.zip", "w") as archive:
            archive.writestr("a.hed", GOOD)
            archive.writestr("b.hed", WRONG + "// intact")
        Path("class.zip").write_bytes(Path("class.zip").read_bytes().replace(b"intact", b"broken"))
        self.assertEqual(self.rows("class.zip"), [("a", "", "pass"), ("b", "", "rejected")])

    def test_links_are_not_followed(self) -> None:
        self.write("in/ada.hed", WRONG)
        os.symlink(os.path.abspath(self.write("solution.hed", GOOD)), "in/bob.hed")
        for paths in ["in"], ["in/ada.hed", "in/bob.hed"]:
            self.assertEqual([row[2] for row in self.rows(*paths)], ["fail", "ungraded"])
        self.assertEqual(self.rows("in/bob.hed"), [("bob", "", "pass")])

    def test_a_solution_that_fails_blames_the_lab(self) -> None:
        good, wrong = self.write("good.hed", GOOD), self.write("wrong.hed", WRONG)
        self.assertEqual(self.rows(wrong, "--solution", good), [("wrong", "", "fail")])
        self.write("bad.hed", RULES + CODE.replace("add();", "add(1);"))
        self.assert_refused("nobody was graded", "bad.hed", wrong, "--solution", good, "--csv", "out.csv")
        self.assertFalse(Path("out.csv").exists())

    def test_a_student_looks_into_a_failure(self) -> None:
        mine = self.write("mine.hed", FOR_TWO)
        self.assertIn("try `heddle grade LAB mine.hed`", self.heddle("check", mine).stderr)
        self.assertEqual(self.heddle("grade", "lab.hed", mine, "--html", "out.html").returncode, 1)
        data = json.loads(Path("out.html").read_text("utf-8").split('application/json">')[1].split("<")[0])
        self.assertEqual((data["banner"], data["source"][0]), ("FAIL", FOR_TWO))
        self.assertEqual(len(data["exhibits"][0]["frames"][0]["threads"]), 3)
        done = subprocess.run([HEDDLE, "grade", "lab.hed", mine, "--step"], input="print total\nback\nnext\n",
                              capture_output=True, encoding="utf-8", timeout=60, check=False)
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertRegex(done.stdout, r"(?s)print total\n  2\n.*\(1 to redo\).*next\n.*VIOLATED")
        for text, words in (GOOD, "PASS"), ("int add;", "REJECTED"):
            self.heddle("grade", "lab.hed", self.write("mine.hed", text), "--html", "out.html")
            self.assertIn(f"<title>{words}", Path("out.html").read_text("utf-8"))

    def pack(self, path: str) -> None:
        """An archive laid out as that of packaging/make-archive."""
        program = tarfile.TarInfo("heddle/bin/heddle")
        program.type, program.linkname = tarfile.SYMTYPE, HEDDLE
        with tarfile.open(self.write(path, ""), "w:gz") as archive:
            archive.addfile(program)

    def recipe(self, script: str) -> int:
        return subprocess.run(["bash", RECIPES / script], env={**os.environ, "GITHUB_OUTPUT": "output"},
                              capture_output=True, timeout=60, check=False).returncode

    def test_the_recipe_for_gradescope(self) -> None:
        self.write("source/lab.hed", WEIGHED)
        self.write("source/solution.hed", GOOD)
        self.pack("source/heddle.tar.gz")
        setup = self.write("source/setup.sh", (RECIPES / "gradescope/setup.sh").read_text("utf-8"))
        self.assertEqual(self.recipe(os.path.abspath(setup)), 0)
        os.mkdir("results")
        for name, text, scores in ("notes.txt", "", [0, 0]), ("a.hed", WRONG, [0, 0]), ("b/c.hed", FOR_TWO,
                                                                                        [1.5, 0]):
            self.write(f"submission/{name}", text)
            self.assertEqual(self.recipe("gradescope/run_autograder"), 0)
            results = json.loads(Path("results/results.json").read_text("utf-8"))
            self.assertEqual([test["score"] for test in results["tests"]], scores)
        self.assertEqual((results["score"], results["tests"][1]["max_score"]), (1.5, 4))
        self.assertIn("final property", results["tests"][1]["output"])
        self.assertEqual((results["test_name_format"], results["test_output_format"]), ("text", "text"))
        self.write("source/solution.hed", WRONG)
        self.assertNotEqual(self.recipe("gradescope/run_autograder"), 0)

    def test_the_recipe_for_github_classroom(self) -> None:
        self.write("lab.hed", WEIGHED)
        self.write("answer.hed", FOR_TWO)
        self.pack(".github/heddle.tar.gz")
        self.assertEqual(self.recipe("classroom/grade"), 0)
        result = json.loads(base64.b64decode(Path("output").read_text("utf-8").removeprefix("result=")))
        self.assertEqual((result["status"], result["max_score"]), ("fail", 5.5))
        self.assertEqual([(test["status"], test["score"]) for test in result["tests"]],
                         [("pass", 1.5), ("fail", 0)])
        self.write("lab.hed", "")
        self.assertEqual(self.recipe("classroom/grade"), 2)


if __name__ == "__main__":
    unittest.main()
