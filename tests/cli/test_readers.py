"""usage: test_readers.py HEDDLE

Gives each reader inputs at and past its limits, under caps on memory and on processor time.
"""

import io
import json
import resource
import subprocess
import sys
import tempfile
import unittest
import zipfile
from pathlib import Path

HEDDLE = str(Path(sys.argv.pop(1)).resolve())
MEMORY = 1 << 30
SECONDS = 30
MANY = 100_000
TABLE = 'database { "CREATE TABLE t (k int PRIMARY KEY)"; }\n'
FULL_TABLE = TABLE + 'init { for (k : 100) sql("INSERT INTO t VALUES (:k)"); }\n'
LAB = "// require: f\n// expect: check => verified\nthread T { f(); }\n"


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in members:
            archive.writestr(name, content)
    return packed.getvalue()


def framed(*messages):
    texts = [json.dumps(message) for message in ({"id": 0, "method": "initialize"}, *messages)]
    return "".join(f"Content-Length: {len(text)}\r\n\r\n{text}" for text in texts)


def opening(name, text):
    return {"method": "textDocument/didOpen",
            "params": {"textDocument": {"uri": f"file:///{name}", "text": text}}}


class Readers(unittest.TestCase):
    def expect(self, code, words, command, files=None, typed=""):
        with self.subTest(words=words, start=str(files or typed)[:150]), \
                tempfile.TemporaryDirectory() as folder:
            for name, content in (files or {}).items():
                Path(folder, name).write_bytes(content.encode() if isinstance(content, str) else content)
            done = subprocess.run([HEDDLE, *command.split()], cwd=folder, input=typed,
                                  capture_output=True, text=True,
                                  preexec_fn=cap)
            said = done.stdout + done.stderr
            self.assertEqual(done.returncode, code, said[:500])
            self.assertTrue(words in said, said[:500])

    def test_imports(self):
        def chain(count, text=""):
            return {f"{i}.hed": "".join(f'import "{j}.hed";' for j in range(i + 1, min(count, i + 40))) + text
                    + "thread T { }" * (i == 0) for i in range(count)}

        self.expect(0, "VERIFIED", "check 0.hed", chain(256))
        self.expect(2, "256", "check 0.hed", chain(257))
        self.expect(2, "4 MiB", "check 0.hed", chain(5, " " * 1_000_000))
        self.expect(2, "no ordinary file", "check m.hed", {"m.hed": 'import "/dev/zero";'})
        self.expect(0, "VERIFIED", "check m.hed",
                    {"m.hed": 'import "p.hed";\n' * MANY + "thread T { }", "p.hed": ""})

    def test_sql(self):
        def expect(code, words, statement, table=TABLE):
            self.expect(code, words, "check m.hed --max-time 2",
                        {"m.hed": f'{table}thread T {{ sql("{statement}"); }}'})

        expect(2, "nest", "SELECT " + "(" * MANY + "1" + ")" * MANY)
        expect(2, "nest", "SELECT " + "NOT " * MANY + "true")
        expect(2, "nest", "SELECT " + "(SELECT " * MANY + "1" + ")" * MANY)
        expect(2, "200", "SELECT 1" + " + 1" * MANY)
        expect(2, "63", "SELECT " + "k" * MANY)
        expect(2, "8", "SELECT 1 FROM " + ", ".join(f"t t{i}" for i in range(MANY)))
        expect(0, "VERIFIED", "SELECT k FROM t WHERE k IN (" + "1, " * MANY + "2)", FULL_TABLE)
        expect(0, "VERIFIED", "SELECT CASE " + "WHEN false THEN 1 " * MANY + "END")
        expect(3, "1024 rows", "INSERT INTO t VALUES " + ", ".join(f"({i})" for i in range(MANY)))
        expect(3, "INCOMPLETE", "SELECT count(*) FROM " + ", ".join(f"t t{i}" for i in range(8)), FULL_TABLE)
        nested = "".join(f" + (SELECT count(*) FROM t t{i + 1} WHERE 0 <= k" + f" + t{i}.k" * (i > 0)
                         for i in range(6))
        expect(3, "time limit", "SELECT 1" + nested + ")" * 6, FULL_TABLE)

    def test_promela(self):
        def expect(code, words, text):
            self.expect(code, words, "check m.pml", {"m.pml": text})

        def doubling(first, each):
            return first + "".join(each.replace("%", str(i + 1)).replace("?", str(i)) for i in range(60))

        expect(2, "tokens", doubling("#define M0 1\n", "#define M% M?+M?\n") + "init { M60 }")
        expect(2, "tokens", doubling("inline f0() { skip }\n", "inline f%() { f?(); f?() }\n")
               + "init { f60() }")
        expect(2, "too many fields", doubling("typedef T0 { bit b }\n", "typedef T% { T? a; T? b }\n")
               + "T60 t; init { skip }")
        expect(2, "deep", '#include "m.pml"\n')
        expect(2, "nest", "init { " + "if :: " * MANY + "skip" + " fi" * MANY + " }")
        expect(2, "nest", "init { " + "(" * MANY + "1" + ")" * MANY + " }")
        expect(2, "2000", "init { 1" + " + 1" * MANY + " }")
        expect(2, "nest", "bit p; init { skip } ltl { " + "[] " * MANY + "p }")
        expect(2, "tokens", "#if " + "(" * MANY + "1" + ")" * MANY + "\n#endif\ninit { skip }")
        expect(2, "65", "int a[2000000000]; init { skip }")
        expect(0, "VERIFIED", "#if 1\n" * 10_000 + "init { skip }\n" + "#endif\n" * 10_000)

    def test_histories(self):
        def expect(code, words, text):
            self.expect(code, words, "history h --type queue", {"h": text})

        call = "{:process 0 :type :invoke :f :enqueue :value %s}\n"
        expect(2, "200", call % ("[" * MANY + "]" * MANY))
        expect(2, "200", call % ("#a " * MANY + "1"))
        expect(2, "200", call % ("#_ " * MANY + "1"))
        expect(2, "nest", '[{"process": 0, "type": "invoke", "f": "enq", "value": '
               + "[" * MANY + "]" * MANY + "}]")
        expect(2, "200", "INFO jepsen.util - 0\t:invoke\t:enqueue\t" + "[" * MANY + "]" * MANY)
        expect(2, "16 MiB", '{"op": "enq", "value": "' + "x" * (17 << 20) + '"}\n')
        expect(1, "vacuous", call % ("9" * MANY + "e" + "9" * 5))
        expect(1, "vacuous", call % ("#{" + " ".join(map(str, range(MANY))) + "}"))
        expect(1, "VIOLATED", "{:process 0 :type :invoke :f :drain :value nil}\n"
               "{:process 0 :type :ok :f :drain :value [" + " ".join(map(str, range(MANY))) + "]}")

    def test_zip_files(self):
        def expect(code, words, members):
            self.expect(code, words, "grade lab.hed class.zip",
                        {"lab.hed": LAB, "class.zip": zipped(members)})

        expect(1, "REJECTED", [("a.hed", bytes(200 << 20))])
        expect(2, "256 MiB", ((f"{i}.hed", b" " * 4_000_000) for i in range(70)))
        expect(2, "100,000", ((f"{i}.txt", "") for i in range(MANY + 1)))
        expect(0, "pass", [("a/" * 30_000 + "f.hed", "void f() { }")])

    def test_messages_of_an_editor(self):
        self.expect(2, "64 MiB", "lsp", typed=f"Content-Length: {65 << 20}\r\n\r\n")
        self.expect(2, "too long", "lsp", typed="x" * MANY)
        self.expect(1, "too long", "lsp", typed=framed(opening("m.hed", "x" * (60 << 20))))
        self.expect(1, "-32700", "lsp", typed=framed({"id": 1, "method": "x", "params": [[0]] * 10_000_000}))
        self.expect(1, "publishDiagnostics", "lsp",
                    typed=framed(*(opening(f"{i}.hed", "thread T { }") for i in range(2000))))


if __name__ == "__main__":
    unittest.main()
