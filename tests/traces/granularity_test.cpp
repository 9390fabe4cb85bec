#include <doctest/doctest.h>

#include "tests/support/random_model.hpp"
#include "tests/support/run.hpp"

namespace heddle::test {
namespace {

constexpr const char* two_writes = "int x; thread Main { { x = 1; } || { x = 2; } }";

bool mentions(const Report& report, const char* words) {
  return report.text.find(words) != std::string::npos;
}

TEST_CASE("the Granularity Theorem: without a race, no outcome depends on the word size") {
  std::uint64_t compared = 0;
  for (std::uint64_t seed = 0; seed < seeds(80); ++seed) {
    const std::string model = random_model(seed, {.daemons = false, .properties = false});
    INFO("seed ", seed, "\n", model);
    const Report high =
        run_on(model, {"outcomes", "--granularity", "access", "--races", "report", "--jobs", "1"});
    if (high.verdict != Verdict::Verified) continue;
    ++compared;
    for (const std::string bits : {"1", "2", "8", "31"}) {
      INFO("bits ", bits);
      // Reductions lean on the absence of races too, so one size does without.
      const Report low = run_on(model, {"outcomes", "--granularity", "word", "--word-bits", bits, "--jobs",
                                        "1", "--reduce", bits == "2" ? "local" : "all"});
      REQUIRE(answer(low) == "verified");
      REQUIRE(low.json["outcomes"] == high.json["outcomes"]);
    }
    CHECK(run_on(model, {"granularity", "--word-bits", "3", "--jobs", "1"}).json["same"] == true);
  }
  CHECK(compared >= seeds(80) / 4);
}

TEST_CASE("reductions keep every torn outcome") {
  std::uint64_t compared = 0;
  for (std::uint64_t seed = 0; seed < seeds(60); ++seed) {
    const std::string model = random_model(seed);
    INFO("seed ", seed, "\n", model);
    const auto outcomes = [&](const char* reductions) {
      return run_on(model, {"outcomes", "--granularity=word", "--word-bits=1", "--races=ignore", "--jobs=1",
                            "--max-states=20000", "--reduce", reductions});
    };
    const Report plain = outcomes("none");
    if (plain.verdict == Verdict::Incomplete) continue;
    ++compared;
    const Report reduced = outcomes("all");
    REQUIRE(reduced.verdict == plain.verdict);
    REQUIRE(reduced.json.value("outcomes", Json()) == plain.json.value("outcomes", Json()));
  }
  CHECK(compared >= seeds(60) / 4);
}

TEST_CASE("a racy model lists the outcomes that only words have, with a story") {
  const Report report = run_on(two_writes, {"granularity", "--word-bits", "1"});
  CHECK(answer(report) == "race");
  CHECK(report.json["same"] == false);
  CHECK(report.json["only_word"] == Json::parse(R"([{"x": 0}, {"x": 3}])"));
  CHECK(report.json["only_access"].empty());
  CHECK(report.json["example"]["outcome"] == Json::parse(R"({"x": 0})"));
  CHECK(mentions(report, "one way to end with x = 0"));

  const Report bytes = run_on(two_writes, {"granularity"});
  CHECK(bytes.json["same"] == false);
  CHECK(bytes.json["only_word"].empty());
}

TEST_CASE("a racy model that only words make fail gets the story of that failure") {
  const Report report =
      run_on("int x = 511; thread W { x = 512; } thread R { assert(x <= 512); }", {"granularity"});
  CHECK(answer(report) == "race");
  CHECK(report.json["races_ignored"]["word"]["kind"] == "assertion");
  CHECK(mentions(report, "x is 767"));
  CHECK(mentions(report, "reads x.1 = 2"));
}

TEST_CASE("a relaxed read can tear without a race") {
  const Report report = run_on(
      "int x = 511, seen; thread W { transaction { x = 512; } } thread R { transaction (read_committed) { "
      "seen = x; } }",
      {"granularity", "--of", "seen"});
  CHECK(answer(report) == "verified");
  CHECK(report.json["only_word"] == Json::parse(R"([{"seen": 767}])"));
}

TEST_CASE("a daemon that is stopped in a write is the theorem's exception") {
  const Report report = run_on("int x = 511; thread Main { } daemon thread D { x = 512; }", {"granularity"});
  CHECK(answer(report) == "verified");
  CHECK(report.json["same"] == false);
  CHECK(report.json["only_word"] == Json::parse(R"([{"x": 256}])"));
  CHECK(mentions(report, "daemon"));
}

TEST_CASE("a comparison that is stopped claims nothing") {
  const Report report = run_on(two_writes, {"granularity", "--races", "ignore", "--max-states", "2"});
  CHECK(answer(report) == "incomplete");
  CHECK(report.json["same"] == false);
  CHECK(!report.json.contains("only_word"));
}

TEST_CASE("a story shows a torn read word by word") {
  const Report report = run_on("int x = 511;\nthread W { x = 512; }\nthread R { assert(x <= 512); }",
                               {"check", "--granularity", "word", "--races", "ignore"});
  CHECK(answer(report) == "assertion");
  for (const char* const part :
       {"reads x.len = 2, reads x.0 = 255", "x.1: 1 -> 2", "reads x.1 = 2", "x is 767"})
    CHECK_MESSAGE(mentions(report, part), report.text);
}

}  // namespace
}  // namespace heddle::test
