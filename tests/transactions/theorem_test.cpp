#include <doctest/doctest.h>

#include <map>

#include "tests/support/grammar.hpp"
#include "tests/support/run.hpp"

namespace heddle::test {
namespace {

/// Numbers and links that mostly move one way, so that many of the guesses about them are sound.
std::string model_with_guesses(std::uint64_t seed) {
  generator::Dice dice(seed);
  generator::Grammar g(dice);
  g.set("x", {"a", "b"});
  g.add_some("write", 3,
             {"if (a < 2) { a++; }", "if (b < 2) { b++; }", "if (r > a) { a = r; }", "b = r;", "a = 2;",
              "b = 0;", "if (r == 0) { a = 1; }", "if (top == null) { top = new Cell(r); }", "top = null;",
              "{ Cell c = top; if (c != null) { top = null; delete c; } }"});
  g.add_some("read", 3,
             {"r = a;", "r = b;", "r = (a + b) % 3;", "if ($x > r) { r++; }", "r = top == null ? 0 : 1;",
              "{ Cell c = top; if (c != null) { r = c.key; } }", "r = $x; assert($x >= r);"});
  g.set("body", {"$read", "$write", "$read $write", "$read $write", "$read $read $write", "$write $read"});
  g.set("transaction", {"transaction { $body }", "transaction (!WAR) { $body }",
                        "transaction (!WAR) { $body }", "transaction (snapshot) { $body }",
                        "transaction (read_committed) { $body }", "transaction { !WAR { $read } $body }",
                        "transaction { $read release($x); $body }", "transaction { $body release($x); }"});
  g.set("after", {"", "", "", "atomic { assert(r <= a || r <= b); }", "atomic { if (r == 2) { b = 2; } }",
                  "atomic { out += r; }"});
  g.set("thread", {"int r; $transaction $after", "int r; $transaction $after",
                   "int r; $transaction $transaction $after"});
  g.set("threads", {"thread A { $thread } thread B { $thread }", "thread A[2] { $thread }",
                    "thread A[2] { int r; $transaction } thread B { int r; $transaction $after }"});
  g.set("about_a", {"true", "true", "v <= a", "v <= a", "v == a || v == 0", "v == a", "v <= a + b"});
  g.set("about_b", {"true", "true", "true", "v <= b", "v >= b"});
  g.set("about_top", {"true", "true", "v == null || v == top", "v == null || v.key < 3"});
  g.set("property", {"", "final a >= b;", "final a + b != 1;", "invariant b <= a + 1;", "final out != 1;",
                     "final a != 1 || out < 2;"});
  g.set("option", {"", "", "", "option granularity = statement;", "option leaks = report;"});
  return generator::lay_out(
      g.expand(
           "struct Cell { int key; } Cell top; int a, b, out; abstract a as v in 0..2: $about_a; "
           "abstract b as v in 0..2: $about_b; abstract top as v: $about_top; $threads $property $option ")
          .text);
}

TEST_CASE("a proof of the abstract program carries over, and no reduction changes a verdict") {
  std::map<std::string, std::size_t> answers;
  const std::uint64_t count = seeds(500);
  for (std::uint64_t seed = 0; seed < count; ++seed) {
    const std::string model = model_with_guesses(seed);
    INFO("seed ", seed, "\n", model);
    std::map<std::string, Verdict> verdicts;
    for (const std::string command : {"abstract", "check", "serial"}) {
      const Report reduced = run_on(model, {command, "--jobs", "1"});
      INFO(command, ": ", reduced.text);
      REQUIRE(reduced.verdict <= Verdict::Violated);
      REQUIRE(reduced.verdict == run_on(model, {command, "--jobs", "1", "--reduce", "none"}).verdict);
      verdicts[command] = reduced.verdict;
      if (command == "abstract")
        ++answers[reduced.json.value("spurious", false) ? "spurious" : answer(reduced)];
    }
    // These models neither block nor cut, so the theorem's exceptions cannot arise.
    if (verdicts["abstract"] == Verdict::Verified) {
      REQUIRE(verdicts["check"] == Verdict::Verified);
      REQUIRE(verdicts["serial"] == Verdict::Verified);
    }
  }
  CHECK(answers["verified"] > count / 5);
  CHECK(answers["unsound-abstraction"] > count / 50);
  CHECK(answers["spurious"] > count / 50);
}

}  // namespace
}  // namespace heddle::test
