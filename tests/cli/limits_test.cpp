#include <doctest/doctest.h>

#include "tests/support/run.hpp"

namespace heddle::test {
namespace {

constexpr std::string_view endless =
    "volatile int x, y; thread A { while (true) x++; } thread B { while (true) y++; }";

bool mentions(const Report& report, std::string_view words) {
  return report.text.find(words) != std::string::npos;
}

TEST_CASE("each limit ends each search as incomplete, with figures") {
  const std::string model =
      "volatile int x, y; int z; abstract z as v in 0..1: true;"
      "thread A { while (true) { x++; transaction (!WAR) { z = 1 - z; } } }"
      "thread B { while (true) y++; }";
  const std::vector<std::pair<std::string, std::string>> limits{
      {"--max-states", "5000"}, {"--max-time", "0.05"}, {"--max-memory", "12M"}};
  for (const std::string command :
       {"check", "outcomes", "serial", "abstract", "isolation", "granularity", "traces"}) {
    for (const auto& [flag, value] : limits) {
      const Report report =
          run_on(command == "granularity" || command == "traces" ? endless : model, {command, flag, value});
      INFO(command, " ", flag, "\n", report.text);
      CHECK(report.verdict == Verdict::Incomplete);
      CHECK(report.json.contains("states"));
      CHECK_FALSE(report.json.contains("holds"));
    }
  }
}

TEST_CASE("an incomplete search names what grows") {
  const Report report = run_on("volatile int ticks; bool calm; thread A { while (true) ticks++; }",
                               {"check", "--max-states", "5000"});
  CHECK(mentions(report, "ticks"));
  CHECK_FALSE(mentions(report, "calm"));
}

TEST_CASE("a model that grows without end meets a limit that is named") {
  const std::vector<std::pair<std::string, std::string>> models{
      {"int f(int n) { return f(n + 1); } thread T { f(0); }", "4096 calls"},
      {"void f() { await(false); } thread T { while (true) spawn f(); }", "256"},
      {"struct N { N next; } thread T { N n; atomic { for (i : 1000000) n = new N(n); } }", "heap"},
      {"thread T { int[] a = new int[2000000000]; a[0] = 1; }", "heap"},
      {"int x; thread T { x = choose(0..2000000000); }", "choices"}};
  for (const auto& [model, limit] : models) {
    const Report report = run_on(model, {"check", "--max-time", "60"});
    INFO(model, "\n", report.text);
    CHECK(report.verdict == Verdict::Incomplete);
    CHECK(mentions(report, limit));
  }
}

}  // namespace
}  // namespace heddle::test
