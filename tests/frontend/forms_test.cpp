#include "tests/frontend/support.hpp"

namespace heddle::test {

TEST_CASE("a constant has the type that it states") {
  check_accepted(in_thread("", "const Cell K = Cell.FULL; const int M = max(N, 3); int row[abs(-M)];"));
  check_refused(in_thread("", "const bool K = $FULL;"), "must be a `bool`");
  check_refused(in_thread("cell = Cell.$FUL;"), "has no name `FUL`");
  check_refused(in_thread("", "const K = FREE;"), "one of `FREE`, `FULL`", {.defines = {"K=1"}});
}

TEST_CASE("an array over an enum takes only its names") {
  check_refused(in_thread("n[$0] = 1;", "int n[Cell];"), "an index must be a `Cell`");
  check_refused(in_thread("a[$FREE] = 1;"), "an index must be an `int`");
}

TEST_CASE("an initialiser obeys the rules of the place where it runs") {
  check_refused(in_thread("", "int f() { wait(c, m); return 1; } int y = $f();"), "`init` runs alone");
  check_refused(in_thread("transaction { $new S(); }", "struct S { bool got = trylock(m); }"),
                "may not block");
  check_accepted(in_thread("transaction { new S(true); }", "struct S { bool got = trylock(m); }"));
  check_refused(in_thread("", "semaphore t = $x;"), "must be constant");
}

TEST_CASE("a switch has distinct constant cases that do not run into each other") {
  check_refused(in_thread("switch ($b) { case true: }"), "takes an `int` or an enum");
  check_refused(in_thread("switch (x) { case 1: case $N - 1: }"), "has a `case` already");
  check_refused(in_thread("switch (x) { case $x: }"), "must be constant");
  check_refused(in_thread("switch (x) { default: break; $default: }"), "has a `default` already");
  check_refused(in_thread("switch (x) { $x = 1; }"), "expected `case` or `default`");
  check_refused(in_thread("switch (x) { case 0: x++; $case 1: }"), "end that with `break`");
  check_refused(in_thread("switch (x) { case 0: $continue; }"), "not inside a loop");
  check_refused(in_thread("switch (x) { case 0: int y; break; case 1: $y++; }"), "unknown name `y`");
  check_refused(in_thread("", "int f() { switch (cell) { case FREE: return 0; } $}"), "can reach its end");
}

TEST_CASE("a domain holds values of one type") {
  check_refused(in_thread("for (i : $p) { }"), "a domain is a number");
  check_refused(in_thread("for (i : {1, $true}) { }"), "must be an `int`");
  check_refused(in_thread("for ($bool i : a) { }"), "each value of this domain is an `int`");
  check_refused(in_thread("for (row : $grid) { }", "int grid[2][2];"), "range over its indices");
  check_refused(in_thread("x = sum (i : N) $b;"), "the body of `sum`");
  check_refused(in_thread("x = $choose (i : N);"), "needs `when");
  check_refused(in_thread("transaction { x = $choose (i : N) when (i > x); }"), "may not block");
  check_refused(in_thread("", "thread T[i : $1..300] { }"), "but it is 300");
}

TEST_CASE("a method belongs to its struct") {
  const std::string box = "struct Box { int n; synchronized int get() { return n; } }";
  check_refused(in_thread("new Box().$gett();", box), "has no method `gett`");
  check_refused(in_thread("$get();", box), "unknown function `get`");
  check_refused(in_thread("new Box().$get(1);", box), "takes 0 arguments");
  check_refused(in_thread("await($new_box.get() > 0);", box + " Box new_box;"), "must be pure");
  check_refused(in_thread("", "struct S { void f() { $this = null; } }"), "read-only");
  check_refused(in_thread("", "struct S { void f() { int $this; } }"), "`this` is the object");
}

}  // namespace heddle::test
