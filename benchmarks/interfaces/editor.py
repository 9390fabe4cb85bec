"""Times the requests of an editor to `heddle lsp`."""

import json
import subprocess
import time
from typing import Any

from jobs import each

LARGE = 2000
REQUESTS = ("a change", "hover", "definition", "references", "completion", "documentSymbol",
            "a change, with a file open for each 100 lines")


class Editor:
    def __init__(self, program: list[str]) -> None:
        self.server = subprocess.Popen([*program, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.ask("initialize", {})

    def send(self, message: dict[str, Any]) -> None:
        assert self.server.stdin
        content = json.dumps(message).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(content), content))
        self.server.stdin.flush()

    def ask(self, method: str, parameters: dict[str, Any]) -> None:
        assert self.server.stdout
        self.send({"id": 1, "method": method, "params": parameters})
        content = b""
        while b'"id":1' not in content:
            length = int(self.server.stdout.readline().split(b":")[1])
            content = self.server.stdout.read(length + 2)

    def type(self, name: str, text: str) -> None:
        """It ends once the diagnostics have come."""
        self.send({"method": "textDocument/didOpen",
                   "params": {"textDocument": {"uri": uri_of(name), "text": text}}})
        self.ask("none", {})


def uri_of(name: str) -> str:
    return f"file:///unsaved/{name}.hed"


def text_of(lines: int) -> str:
    return "int total;\nthread T { total = 1; }\n" + each(lines, "void f#(int by) { total += by; }")


def seconds_of(program: list[str], request: str, lines: int) -> float:
    editor = Editor(program)
    if request == REQUESTS[-1]:
        for number in range(lines // 100):
            editor.type(str(number), text_of(100))
        lines = 100
    text = text_of(lines)
    editor.type("m", text)
    start = time.perf_counter()
    if request.startswith("a change"):
        editor.type("m", text + "\n")
    else:
        editor.ask(f"textDocument/{request}", {"textDocument": {"uri": uri_of("m")},
                                               "position": {"line": 1, "character": 12},
                                               "context": {"includeDeclaration": True}})
    seconds = time.perf_counter() - start
    editor.server.communicate()
    return seconds
