"""`heddle step` as a process: from a pipe, and on a terminal. usage: test_terminal.py HEDDLE"""

import json
import os
import pty
import select
import subprocess
import sys
import unittest
from pathlib import Path

HEDDLE = sys.argv.pop(1)
MODEL = str(Path(__file__).parents[2] / "models" / "lost-update.hed")


def piped(commands: bytes, *flags: str) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run([HEDDLE, "step", MODEL, *flags], input=commands, capture_output=True, timeout=60)


class Pipe(unittest.TestCase):
    def test_the_exit_code_says_where_the_script_ends(self) -> None:
        self.assertEqual(piped(b"run").returncode, 1)
        self.assertEqual(piped(b"\xef\xbb\xbf# a comment\r\n\r\nrun\r\nundo\r\n").returncode, 0)
        self.assertEqual(piped(b"quit\nrun\n").returncode, 0)

    def test_a_mistake_ends_a_script(self) -> None:
        done = piped(b"1\n\x1b[31m\xff\nrun\n")
        self.assertEqual(done.returncode, 2)
        self.assertIn(b"line 2 of the commands", done.stderr)
        self.assertNotIn(b"VIOLATED", done.stdout)
        self.assertNotIn(b"\x1b", done.stdout + done.stderr)

    def test_json_is_all_that_is_printed(self) -> None:
        self.assertEqual(json.loads(piped(b"state\nrun\n", "--json").stdout)["kind"], "final")


class Terminal(unittest.TestCase):
    def answer(self, keys: bytes) -> bytes:
        os.write(self.terminal, keys)
        seen = b""
        while not (b"\n" in seen and seen.endswith(b"(heddle) ")):
            self.assertTrue(select.select([self.terminal], [], [], 60)[0], seen)
            seen += os.read(self.terminal, 4096)
        return seen

    def test_lines_can_be_edited_and_recalled(self) -> None:
        self.terminal, other_end = pty.openpty()
        self.addCleanup(os.close, self.terminal)
        process = subprocess.Popen([HEDDLE, "step", MODEL], stdin=other_end, stdout=other_end,
                                   stderr=other_end, env={**os.environ, "TERM": "xterm"})
        self.addCleanup(process.kill)
        os.close(other_end)
        self.answer(b"")
        self.assertIn(b"error:", self.answer(b"nonsense\n"))
        self.assertIn(b"  42\r\n", self.answer(b"6 * 7\x01print \n"))  # Ctrl-A goes to the start.
        self.assertIn(b"  420\r\n", self.answer(b"\x1b[A0\n"))  # Up recalls the line before.
        os.write(self.terminal, b"quit\n")
        self.assertEqual(process.wait(60), 0)


unittest.main()
