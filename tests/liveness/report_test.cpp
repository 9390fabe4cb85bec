#include <doctest/doctest.h>

#include <algorithm>

#include "tests/support/run.hpp"

namespace heddle::test {
namespace {

constexpr const char* hungry = HEDDLE_SOURCE_DIR "/models/liveness/hungry-philosophers.hed";
constexpr const char* blinker = "bool on, never;\nthread T { while (true) { on = true; on = false; } }\n";

bool says(const Report& report, std::string_view words) {
  return report.text.find(words) != std::string::npos;
}

Report check_blinker(const std::string& properties, std::vector<std::string> flags = {}) {
  flags.insert(flags.begin(), "check");
  return run_on(blinker + properties, flags);
}

TEST_CASE("the story of five philosophers fits on a screen, and says who starves and why that is fair") {
  for (const std::string reduce : {"all", "none"}) {
    const Report report = run({"check", hungry, "-D", "N=5", "--reduce", reduce});
    INFO(report.text);
    CHECK(std::ranges::count(report.text, '\n') <= 40);
    CHECK(report.json.at("explanation").at(0).get<std::string>().starts_with("Phil[0] starves"));
    CHECK(says(report, "the loop is weakly fair"));
    CHECK(says(report, "`fed` holds under strong fairness"));
  }
}

TEST_CASE("strong fairness is not suggested if it does not help") {
  const Report report = run({"check", hungry, "-D", "N=4", "-D", "AT_ONCE=true"});
  CHECK(answer(report) == "liveness");
  CHECK_FALSE(says(report, "strong fairness"));
}

TEST_CASE("the lead-in has no round of the loop, though the search merges steps") {
  const Report report = run_on(
      "volatile bool on;\nbool never;\nthread T {\nwhile (true) {\non = true;\non = false;\n} }\n"
      "ltl eventually never;",
      {"check"});
  CHECK(report.json.at("loop") == 0);
}

TEST_CASE("a left side that never holds is pointed out") {
  CHECK(says(check_blinker("ltl f: never leadsto on;"), "`never` never holds"));
  CHECK(says(check_blinker("ltl f: always (never -> on);"), "`never` never holds"));
  CHECK(says(check_blinker("ltl f: on -> eventually never;"), "`on` is false at the start"));
  CHECK(says(check_blinker("ltl f: eventually always on -> never;"), "`eventually always on` is false"));
  CHECK(says(check_blinker("ltl f[i : 3]: (on && i == 1) leadsto !on;"), "never holds for 0 and 2"));
  CHECK_FALSE(says(check_blinker("ltl f: on leadsto !on;"), "not tested"));
}

TEST_CASE("--ltl picks one property") {
  const std::string both = "ltl blinks: always eventually on;\nltl stays: eventually always on;";
  CHECK(answer(check_blinker(both)) == "liveness");
  CHECK(answer(check_blinker(both, {"--ltl", "stays"})) == "liveness");
  const Report one = check_blinker(both, {"--ltl", "blinks"});
  CHECK(answer(one) == "verified");
  CHECK(says(one, "`stays` was not checked"));
  CHECK(answer(check_blinker(both, {"--ltl", "blink"})) == "error");
}

TEST_CASE("a limit that the search passes only for the sake of liveness gives no verdict") {
  const std::string model = "int n[6];\nthread T[i : 6] { n[i] = 1; n[i] = 2; }\n";
  REQUIRE(answer(run_on(model, {"check", "--max-states", "300"})) == "verified");
  const Report report = run_on(model + "ltl eventually n[0] + n[1] + n[2] + n[3] + n[4] + n[5] == 12;",
                               {"check", "--max-states", "300"});
  CHECK(answer(report) == "incomplete");
  CHECK_FALSE(says(report, "holds"));
}

}  // namespace
}  // namespace heddle::test
