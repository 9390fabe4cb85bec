#include <doctest/doctest.h>

#include <algorithm>

#include "tests/support/random_model.hpp"
#include "tests/support/run.hpp"
#include "tests/support/seeds.hpp"
#include "tests/support/talking_model.hpp"

namespace heddle::test {
namespace {

bool lists(const Json& sentences, std::string_view words) {
  return std::ranges::any_of(
      sentences, [&](const Json& each) { return each.get<std::string>().find(words) != std::string::npos; });
}

Json causes_of_size(std::string_view model) {
  const Report report = run_on(model, {"check", "--stats"});
  INFO(report.text);
  REQUIRE(report.verdict == Verdict::Verified);
  return report.json["stats"]["causes_of_size"];
}

constexpr std::string_view lost_update =
    "volatile int x;\nthread T[2] { int t = x; x = t + 1; }\nfinal x == 2;";
constexpr std::string_view two_counters =
    "volatile int x, y;\nthread A { while (true) x++; }\n"
    "thread B { while (true) y++; }\n";

TEST_CASE("an unfinished search says how far it came, and what else to try") {
  const Report report = run_on(two_counters, {"check", "--max-states", "3000", "--reduce", "none"});
  REQUIRE(report.verdict == Verdict::Incomplete);
  CHECK(report.json["frontier"]["depth"] > 10);
  CHECK(report.json["frontier"]["trend"] == "growing");
  CHECK(lists(report.json["notes"], "no violation within"));
  CHECK(lists(report.json["notes"], "`--random`"));
}

TEST_CASE("slots that are not cleared are named, and no longer once they are") {
  const std::string ring =
      "const CLEARS = false;\nmutex m; int q[6], head, len;\n"
      "thread T[i : 3] { while (true) {\n"
      "  with m { q[(head + len) % 6] = i + 1; len++; }\n"
      "  with m { assert(q[head] > 0); if (CLEARS) q[head] = 0; head = (head + 1) % 6; len--; } } }";
  const Json causes = causes_of_size(ring);
  CHECK(lists(causes, "`q` (line 2) multiplies"));
  CHECK(lists(causes, "clear each slot"));
  CHECK_FALSE(
      lists(causes_of_size("const CLEARS = true;" + ring.substr(ring.find('\n'))), "clear each slot"));
}

TEST_CASE("a list whose order does not matter is named") {
  CHECK(
      lists(causes_of_size("mutex m; list<int> done;\nthread T[i : 6] { with m { done.push_back(i * i); } }\n"
                           "final done.length == 6;"),
            "order"));
}

TEST_CASE("a queue whose order shows only steps later is not taken for a bag") {
  const Json causes = causes_of_size(
      "mutex m; list<int> q; volatile int last;\n"
      "thread T[i : 6] { with m { q.push_back(i * i); } }\n"
      "thread C { for (n : 6) with m when (q.length > 0) { last = q.pop_front(); } }");
  CHECK(lists(causes, "`q` (line 1) multiplies"));
  CHECK_FALSE(lists(causes, "`bag`"));
}

TEST_CASE("a proof names what a cut may hide") {
  const auto unchecked = [](std::string_view model) { return run_on(model, {"check"}).json["unchecked"]; };
  CHECK(
      lists(unchecked("semaphore s; volatile int n;\nthread B { down(s); }\n"
                      "thread A { while (true) { if (choose(bool)) { assume(n < 3); n++; } else n = 0; } }"),
            "stuck"));
  CHECK(unchecked("thread A { assume(choose(bool)); }").empty());
}

TEST_CASE("threads that use their index only as a name are told of symmetric ids") {
  CHECK(lists(causes_of_size("volatile bool on[3];\nthread T[i : 3] { on[i] = true; on[i] = false; }"),
              "symmetric Id[3]"));
  CHECK_FALSE(lists(causes_of_size("volatile bool on[3];\nthread T[i : 3] { on[(i + 1) % 3] = true; }"),
                    "symmetric"));
}

TEST_CASE("`--preemptions` finds a violation at the fewest that it takes, and proves nothing below") {
  const Report none = run_on(lost_update, {"check", "--preemptions", "0"});
  CHECK(none.verdict == Verdict::Incomplete);
  const Report some = run_on(lost_update, {"check", "--preemptions", "5"});
  CHECK(answer(some) == "final");
  CHECK(lists(some.json["notes"], "it takes 1 preemption,"));
}

TEST_CASE("`--preemptions` verifies only if its bound was never met") {
  const std::string model = "volatile int x;\nthread T[i : 2] { x = i; x = i + 2; }";
  CHECK(answer(run_on(model, {"check", "--preemptions", "0"})) == "incomplete");
  CHECK(answer(run_on(model, {"check", "--preemptions", "50"})) == "verified");
}

TEST_CASE("`--random` finds a violation in a model without end, the same for each seed, and never verifies") {
  const std::string model = std::string(two_counters) + "invariant x < 40 || y < 40;";
  const Report found = run_on(model, {"check", "--seed", "7"});
  CHECK(answer(found) == "invariant");
  CHECK(found.json["schedule"] == run_on(model, {"check", "--seed", "7"}).json["schedule"]);
  CHECK(answer(run_on("int x; thread T { x = 1; }", {"check", "--random", "--max-states", "1000"})) ==
        "incomplete");
}

TEST_CASE("a hunt goes with no other kind of search") {
  CHECK(answer(run_on(lost_update, {"check", "--random", "--preemptions", "1"})) == "error");
  CHECK(answer(run_on(lost_update, {"check", "--random", "--keep-going"})) == "error");
}

TEST_CASE("a hunt never contradicts the whole search, and enough preemptions agree with it") {
  std::size_t hunted = 0;
  for (std::uint64_t seed = first_seed(); seed < first_seed() + seeds(120); ++seed) {
    const std::string model = seed % 2 == 0 ? random_model(seed, {}) : talking_model(seed, Talk::Both);
    const Report whole = run_on(model, {"check", "--max-states", "20000"});
    if (whole.verdict == Verdict::Incomplete) continue;
    const Report bounded = run_on(model, {"check", "--preemptions", "1000", "--max-states", "400000"});
    const Report random = run_on(model, {"check", "--random", "--max-states", "4000", "--jobs", "1"});
    INFO("seed ", seed, "\n", model, "\n", whole.text, bounded.text, random.text);
    REQUIRE((bounded.verdict == whole.verdict || bounded.verdict == Verdict::Incomplete));
    REQUIRE((random.verdict == Verdict::Incomplete ||
             (random.verdict == Verdict::Violated && whole.verdict == Verdict::Violated)));
    hunted += random.verdict == Verdict::Violated ? 1 : 0;
  }
  CHECK(hunted > 10);
}

}  // namespace
}  // namespace heddle::test
