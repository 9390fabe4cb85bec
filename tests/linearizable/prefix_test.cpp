// A call joins the lock after it.

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <map>

#include "tests/support/grammar.hpp"
#include "tests/support/run.hpp"

namespace heddle::test {
namespace {

/// An operation on a register that starts by waiting, perhaps for ever, and perhaps after local work.
std::string guarded(generator::Dice& dice, const std::string& access) {
  const auto before = dice.pick<std::string>(
      {"", "", "", "", "Box own = new Box(1);", "Box own = new Box(); own.v = 1;", "int seen = fixed.v;",
       "if (choose(bool)) { lock(b); unlock(b); }", "Box own = new Box(); if (fixed.v == 0) own = null;"});
  const auto guard = dice.pick<std::string>(
      {"with a { @ }", "with a { @ }", "with b { @ }", "with a { with b { @ } }", "with b { with a { @ } }",
       "lock(a); @", "down(s); @ up(s);", "down(s); @", "synchronized (fixed) { @ }", "await(!busy); @",
       "atomic { await(!busy); busy = true; } @ busy = false;", "atomic { await(!busy); assume(x != 2); @ }",
       "with a when (x != 1) { @ }", "with a { while (x == 1) wait(c, a); @ signal(c); }", "with a { } @",
       "with a { assume(x != 1); @ }"});
  const std::size_t hole = guard.find('@');
  return before + " " + guard.substr(0, hole) + access + guard.substr(hole + 1);
}

std::string locked_register(std::uint64_t seed) {
  generator::Dice dice(seed);
  std::string text =
      "struct Box { int v; } Box fixed; init { fixed = new Box(); }\n"
      "volatile int x; volatile bool busy; mutex a, b; semaphore s = 1; condition c;\n"
      "linearizable { int y; void put(int v) { y = v; } int get() { return y; } }\n";
  text += fmt::format("void put(int v) {{ {} }}\n",
                      guarded(dice, dice.pick<std::string>({"x = v;", "x = v;", "x = 3; x = v;"})));
  text += fmt::format("int get() {{ int r; {} return r; }}\n", guarded(dice, "r = x;"));
  for (std::size_t thread = 0, threads = 2 + dice.below(2); thread < threads; ++thread) {
    const auto body = dice.pick<std::string>({"put(1);", "put(2); get();", "get(); put(1);", "get(); get();",
                                              "put(1); put(0);", "if (choose(bool)) put(2); else get();",
                                              "while (true) get();", "with b { get(); }",
                                              "while (get() == 0) { }", "while (true) { with b { } }"});
    const bool is_daemon = thread > 0 && dice.percent(20);
    text += fmt::format("{}thread T{}[{}] {{ {} }}\n", is_daemon ? "daemon " : "", thread,
                        threads == 2 && thread == 0 ? 1 + dice.below(2) : 1, body);
  }
  return text + dice.pick<std::string>({"", "", "", "", "", "option granularity = statement;",
                                        "option leaks = report;", "invariant x != 2 || !busy;",
                                        "ltl eventually x != 0;"});
}

TEST_CASE("putting a call off until its lock is free changes no verdict") {
  std::map<std::string, std::uint64_t> answers;
  const std::uint64_t count = seeds(400);
  for (std::uint64_t seed = first_seed(); seed < first_seed() + count; ++seed) {
    const std::string model = locked_register(seed);
    const Report plain = run_on(model, {"check", "--jobs", "1", "--reduce", "none"});
    INFO("seed ", seed, "\n", model, "\n", plain.text);
    REQUIRE(plain.verdict != Verdict::Error);
    ++answers[answer(plain)];
    for (const std::string reduce : {"all", "por"}) {
      const Report report = run_on(model, {"check", "--jobs", "1", "--reduce", reduce});
      INFO("--reduce ", reduce, "\n", report.text);
      REQUIRE(report.verdict == plain.verdict);
    }
  }
  for (const char* const wanted : {"verified", "deadlock", "not-linearizable"})
    CHECK(answers[wanted] >= count / 25);
}

TEST_CASE("operations under one lock cost no more states for being checked") {
  const std::string queue =
      "int q[3]; int head, tail; mutex m;"
      "void enq(int v) { with m { q[tail++] = v; } } int deq() { with m { return q[head++]; } }"
      "thread C[i : 3] { enq(i + 1); deq(); }";
  const Report checked = run_on(queue + "linearizable queue(enq, deq, 0);", {"check"});
  CHECK(answer(checked) == "verified");
  CHECK(checked.json.at("states") == run_on(queue, {"check"}).json.at("states"));
}

TEST_CASE("the story of a deadlock shows the call that waits") {
  const Report report = run_on(
      "mutex m; int get() { lock(m); return 0; } linearizable { int get() { return 0; } }"
      "thread A { get(); } thread B { get(); }",
      {"check"});
  CHECK(answer(report) == "deadlock");
  CHECK(report.text.find("waits for m") != std::string::npos);
}

}  // namespace
}  // namespace heddle::test
