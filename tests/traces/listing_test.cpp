#include <doctest/doctest.h>

#include "tests/support/run.hpp"

namespace heddle::test {
namespace {

using List = std::vector<std::string>;

constexpr const char* spinner = "volatile bool go; thread Main { { while (!go) { } } || { go = true; } }";

List listed_in(const Report& report) { return report.json.at("traces"); }

Report equality(const std::string& first, const std::string& second, const List& flags = {}) {
  const Scratch scratch;
  List arguments{"traces", "--equals", scratch.write("other.hed", second)};
  arguments.insert(arguments.end(), flags.begin(), flags.end());
  return run_on(first, arguments);
}

TEST_CASE("traces are counted without being listed") {
  const Report report = run_on("int x, y; thread A { for (i : 40) x = i; } thread B { for (i : 40) y = i; }",
                               {"traces", "--limit", "2"});
  CHECK(answer(report) == "incomplete");
  CHECK(report.json["count"] == "107507208733336176461620");  // 80 choose 40
  CHECK(report.json["left_out"] == "107507208733336176461618");
  CHECK(listed_in(report).size() == 2);
}

TEST_CASE("a list is in order, and complete only if nothing is left out") {
  const char* const model =
      "int x, y; thread Main { if (choose(bool)) { { y = 1; } || { x = 1; } } else y = 2; }";
  const Report all = run_on(model, {"traces", "--limit", "3", "--max-length", "2"});
  CHECK(answer(all) == "verified");
  CHECK(listed_in(all) == List{"y:=2", "x:=1 y:=1", "y:=1 x:=1"});
  const Report some = run_on(model, {"traces", "--limit", "2"});
  CHECK(answer(some) == "incomplete");
  CHECK(listed_in(some) == List{"y:=2", "x:=1 y:=1"});
  const Report brief = run_on(model, {"traces", "--max-length", "1"});
  CHECK(answer(brief) == "incomplete");
  CHECK(listed_in(brief) == List{"y:=2"});
  CHECK(answer(run_on(model, {"traces", "--max-states", "3"})) == "incomplete");
}

TEST_CASE("a loop gives its short traces, and says that there are more") {
  const Report report = run_on(spinner, {"traces", "--max-length", "3"});
  CHECK(answer(report) == "incomplete");
  CHECK(listed_in(report) == List{"go:=true go=true", "go=false go:=true go=true"});
  CHECK(report.text.find("there are more") != std::string::npos);

  const Report unbounded =
      run_on("int x; thread T { while (choose(bool)) x++; }", {"traces", "--max-length", "3"});
  CHECK(answer(unbounded) == "incomplete");
  CHECK(listed_in(unbounded) == List{"", "x=0 x:=1"});
}

TEST_CASE("a thread that loops on its own does not hide a race") {
  CHECK(answer(run_on("int x; thread Idle { while (true) { } } thread W[2] { x = 1; }", {"traces"})) ==
        "race");
}

TEST_CASE("an execution that fails has no trace, and is reported") {
  const Report failing = run_on("int x; thread T { x = choose(0..1); assert(x == 0); }", {"traces"});
  CHECK(answer(failing) == "assertion");
  CHECK(listed_in(failing) == List{"x:=0 x=0"});
  CHECK(answer(run_on("mutex m; thread T[2] { lock(m); }", {"traces"})) == "deadlock");
}

TEST_CASE("--tries shows a wait for a lock and for a condition") {
  CHECK(
      listed_in(run_on("mutex r; thread T[2] { with r { } }", {"traces", "--tries", "--max-length", "5"})) ==
      List{"acq(r) rel(r) acq(r) rel(r)", "acq(r) try(r) rel(r) acq(r) rel(r)"});
  CHECK(listed_in(run_on("mutex r; int x; thread T { with r when (x == 1) { } }",
                         {"traces", "--tries", "--open", "0..1", "--max-length", "4"})) ==
        List{"acq(r) x=1 rel(r)", "try(r) acq(r) x=1 rel(r)"});
}

TEST_CASE("--equals decides loops with finitely many states, and no others") {
  CHECK(answer(equality(spinner,
                        "volatile bool go; thread A { go = true; } thread B { if (!go) while (!go) { } }")) ==
        "verified");
  const std::string counter = "int x; thread T { while (choose(bool)) x++; }";
  CHECK(answer(equality(counter, counter, {"--max-length", "6"})) == "incomplete");
  const Report endless =
      equality("int x; thread T { while (true) x = 1; }", "int x; thread T { while (true) x = 2; }");
  CHECK(answer(endless) == "different-traces");
  CHECK(endless.json["difference"]["infinite"] == true);
}

TEST_CASE("an error in the second model names that file") {
  const Report report = equality(spinner, "thread T { y = 1; }");
  CHECK(answer(report) == "error");
  CHECK(report.text.find("other.hed") != std::string::npos);
}

TEST_CASE("bad flags of traces are errors") {
  for (const char* const flag :
       {"--open=1..0", "--open=0", "--open=0..x", "--open=0..99999999999", "--open=0..5000", "--limit=-1",
        "--max-length=many", "--equals=missing.hed"}) {
    const Report report = run_on(spinner, {"traces", flag});
    CHECK_MESSAGE((answer(report) == "error" && !report.json.contains("internal")), flag);
  }
  CHECK(answer(run_on("int x; thread T { transaction { x++; } }", {"traces", "--open", "0..1"})) == "error");
}

TEST_CASE("an expect line does not take a list that is cut off for the whole set") {
  const std::string model =
      "\nint x; thread Main { if (choose(bool)) { { x = 1; } || { x = 2; } } else x++; }";
  CHECK(run_on(R"(// expect: traces => ["abort", "x=0 x:=1"])" + model, {"test"}).verdict ==
        Verdict::Verified);
  CHECK(run_on(R"(// expect: traces --limit 1 => ["abort"])" + model, {"test"}).verdict == Verdict::Violated);
}

TEST_CASE("a program with only infinite traces is not said to have more of them") {
  const Report report = run_on("volatile bool b; thread T { while (true) b = !b; }", {"traces"});
  CHECK(report.text.find("0 traces of up to 200 actions\n  the program has a loop") != std::string::npos);
}

TEST_CASE("with a wide range, a race is found whether it needs the first values or the last") {
  for (const char* const value : {"0", "40"}) {
    const std::string model =
        std::string("int x, y; thread A { if (y == ") + value + ") x = 1; } thread B { x = 2; }";
    const Report report = run_on(model, {"traces", "--open", "0..40"});
    CHECK(answer(report) == "race");
    CHECK(report.json["trace"][0]["effects"][0] == std::string("reads y = ") + value);
  }
}

}  // namespace
}  // namespace heddle::test
