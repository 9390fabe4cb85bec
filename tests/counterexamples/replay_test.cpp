#include <doctest/doctest.h>

#include <map>

#include "checker/replay/saved.hpp"
#include "checker/tools/grader/expectation.hpp"
#include "frontend/base/diagnostic.hpp"
#include "tests/counterexamples/support.hpp"
#include "tests/support/random_model.hpp"

namespace heddle::test {
namespace {

/// In each frame, a scalar global shows the last value that the frame's lines write to it.
void check_writes_are_shown(const Film& film) {
  std::map<std::string, std::string> shown;
  for (const Film::Frame& frame : film.frames) {
    for (const SceneView::Variable& global : frame.changed.globals) {
      if (global.dimensions.empty()) shown[global.name] = global.text();
    }
    std::map<std::string, std::string> written;
    bool is_whole = true;
    for (const StoryLine& line : frame.lines) {
      for (const std::string& effect : line.effects) {
        is_whole = is_whole && !effect.ends_with(" more)");
        const std::string cell = effect.substr(0, effect.find(": "));
        if (shown.contains(cell) && has(effect, " -> "))
          written[cell] = effect.substr(effect.find(" -> ") + 4);
      }
    }
    for (const auto& [cell, value] : written) {
      if (is_whole) REQUIRE_MESSAGE(shown[cell] == value, cell);
    }
  }
}

/// Gives whether there was a counterexample to replay.
bool replays_exactly(const std::string& file, std::vector<std::string> command) {
  static const Scratch scratch;
  command.insert(command.end(), {file, "--jobs", "1", "--max-states", "20000"});
  const Report found = run(command);
  INFO(contents(file), "\n", found.text);
  REQUIRE_FALSE(found.json.contains("internal"));
  if (found.verdict != Verdict::Violated || !found.json.contains("schedule")) return false;
  const Report again = run(
      {"replay", file, scratch.write("saved.json", found.json.dump()), "--html", scratch.path("page.html")});
  INFO(again.text);
  REQUIRE(again.verdict == Verdict::Violated);
  REQUIRE(again.json["replay"] == "fails");
  for (const char* const key : {"kind", "message", "line", "trace", "schedule"})
    REQUIRE(again.json[key] == found.json[key]);
  REQUIRE_FALSE(again.page.exhibits.at(0).film.frames.empty());
  check_writes_are_shown(again.page.exhibits.at(0).film);
  return true;
}

TEST_CASE("the counterexample of each shipped model replays exactly, and can be filmed") {
  std::size_t replayed = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(HEDDLE_SOURCE_DIR "/models")) {
    if (entry.path().extension() != ".hed") continue;
    const Source source = Source::read(entry.path());
    for (const grader::Expectation& expectation : grader::expectations_in(source)) {
      if (expectation.wanted == "verified" || expectation.arguments.front() == "fix") continue;
      replayed += replays_exactly(entry.path(), expectation.arguments) ? 1 : 0;
    }
  }
  CHECK(replayed > 50);
}

TEST_CASE("the counterexample of a random model replays exactly, and can be filmed") {
  const std::vector<std::vector<std::string>> commands{{"check"},
                                                       {"check", "--granularity", "statement"},
                                                       {"check", "--leaks", "report"},
                                                       {"granularity", "--word-bits", "2"},
                                                       {"serial"},
                                                       {"abstract"},
                                                       {"isolation"}};
  const Scratch scratch;
  std::uint64_t replayed = 0;
  const std::uint64_t count = seeds(210);
  for (std::uint64_t seed = first_seed(); seed < first_seed() + count; ++seed) {
    const std::size_t turn = seed % commands.size();
    INFO("seed ", seed);
    replayed += replays_exactly(scratch.write("model.hed", random_model(seed, {.transactions = turn >= 4,
                                                                               .ltl = seed % 3 == 0,
                                                                               .values = seed % 7 == 1,
                                                                               .symmetric = seed % 7 == 2})),
                                commands[turn])
                    ? 1
                    : 0;
  }
  CHECK(replayed > count / 4);
}

TEST_CASE("a replay in an unrelated model never fails where a search finds nothing") {
  for (std::uint64_t seed = first_seed(); seed < first_seed() + seeds(100); ++seed) {
    const Report found = run_on(random_model(seed, {.ltl = seed % 2 == 0}), {"check", "--jobs", "1"});
    if (!found.json.contains("schedule")) continue;
    const std::string other = random_model(seed + 1, {.ltl = seed % 2 == 0});
    const Report again = replay_on(other, found.json);
    INFO("seed ", seed, "\n", again.text);
    REQUIRE(again.json.contains("replay"));
    if (again.verdict == Verdict::Violated) REQUIRE(run_on(other, {"check"}).verdict == Verdict::Violated);
  }
}

TEST_CASE("results that release 0.1 saved, in format 1, still replay") {
  const auto replayed = [](const std::string& model, const std::string& saved) {
    return run({"replay", HEDDLE_SOURCE_DIR "/models/" + model,
                HEDDLE_SOURCE_DIR "/tests/fuzz/seeds/saved/" + saved})
        .json["replay"];
  };
  CHECK(replayed("lost-update.hed", "lost-update.json") == "fails");
  CHECK(replayed("liveness/spin-locks.hed", "spin-locks.json") == "fails");
}

TEST_CASE("a replay follows edits") {
  const Json saved = run_on(lost_update, {"check"}).json;
  const auto after = [&](std::string_view from, std::string_view to) {
    return replay_on(edited(lost_update, from, to), saved);
  };
  SUBCASE("that leave the fault") {
    CHECK(after("mutex m;", "// a comment\n\nmutex m;").json["replay"] == "fails");
    CHECK(after("  int seen", "  other = 1;\n  int seen").json["replay"] == "fails");
    CHECK(after("  count = seen", "  other = 1;\n  other = 2;\n  count = seen").json["replay"] == "fails");
    CHECK(after("seen + 1;", "seen + 1;\n  other = 1;").json["replay"] == "fails");
    CHECK(after("seen + 1;", "other + seen + 1;").json["replay"] == "fails");
    const Json longer =
        run_on(edited(lost_update, "  count = seen", "  other = 1;\n  count = seen"), {"check"}).json;
    CHECK(replay_on(lost_update, longer).json["replay"] == "fails");
  }
  SUBCASE("that add a lock") {
    const Report report = after("  int seen = count;\n  count = seen + 1;",
                                "  lock(m);\n  int seen = count;\n  count = seen + 1;\n  unlock(m);");
    CHECK(report.verdict == Verdict::Incomplete);
    CHECK(report.json["replay"] == "does-not-apply");
    CHECK(report.json["step"] == 3);
    CHECK(has(report.text, "waits for m, which Adder[0] holds"));
    CHECK_FALSE(has(report.text, "VERIFIED"));
  }
  SUBCASE("of the property") { CHECK(after("== 2", ">= 1").json["replay"] == "passes"); }
  SUBCASE("of the threads") { CHECK(has(after("Adder[2]", "Other[2]").text, "there is no thread Adder[0]")); }
  SUBCASE("that bring another fault") {
    const Report report = after("  count = seen", "  assert(seen == 1);\n  count = seen");
    CHECK(answer(report) == "assertion");
    CHECK(report.json["replay"] == "fails-otherwise");
  }
}

TEST_CASE("a lasso is replayed, under the fairness that it was saved with") {
  const std::string model =
      "volatile bool go, on;\ndaemon thread Idle { while (true) {\n on = true;\n on = false;\n } }\nthread "
      "Main { go = true; }\nltl goes: eventually go;\n";
  const Json saved = run_on(model, {"check", "--fairness", "none"}).json;
  CHECK(answer(replay_on(model, saved)) == "liveness");
  CHECK(answer(replay_on(edited(model, " on = false;", " on = !go;\n on = false;"), saved)) == "liveness");
  CHECK(replay_on(model, saved, {"--fairness", "weak"}).json["replay"] == "passes");
}

TEST_CASE("saved flags and -D values hold, unless others are given") {
  const std::string model = "const N = 0;\nint x;\nthread T[2] { x = 1; }\nfinal x != N;\n";
  const Json saved = run_on(model, {"check", "--races", "ignore", "-D", "N=1"}).json;
  CHECK(saved["format"] == 1);
  CHECK(saved["flags"] == Json{{"races", "ignore"}});
  CHECK(saved["defines"] == Json{"N=1"});
  CHECK(answer(replay_on(model, saved)) == "final");
  CHECK(answer(replay_on(model, saved, {"-D", "N=2"})) == "verified");
  CHECK(answer(replay_on(model, saved, {"-D", "N=2", "--races", "report"})) == "race");
}

TEST_CASE("a bad saved result is refused") {
  const Json saved = run_on(lost_update, {"check"}).json;
  const auto refusal = [&](const char* pointer, Json value) {
    Json changed = saved;
    changed[Json::json_pointer(pointer)] = std::move(value);
    const Report report = replay_on(lost_update, changed);
    CHECK(report.verdict == Verdict::Error);
    return report.text;
  };
  CHECK(has(refusal("/format", 2), "its format is 2"));
  CHECK(has(refusal("/kind", "odd"), "`kind` must be"));
  CHECK(has(refusal("/schedule/steps/0/2", -1), "`schedule.steps[0][2]` must be"));
  CHECK(has(refusal("/schedule/steps/0/1", 999), "on one of `lines`"));
  CHECK(has(refusal("/schedule/loop", 999), "the index of a step"));
  CHECK(has(refusal("/schedule/open", {0, 1000000}), "a range"));
  CHECK(has(refusal("/schedule/form", "odd"), "no `transaction` block"));
  CHECK(has(refusal("/flags/html", "page.html"), "unknown flag"));
  CHECK(has(refusal("/flags/races", "odd"), "`races` is"));
  CHECK(has(replay_on(lost_update, run_on("thread T { }", {"check"}).json).text, "no counterexample"));
  CHECK(has(replay_on(lost_update, saved, {"--violation", "2"}).text, "no number 2"));
  CHECK(has(run_on(lost_update, {"replay", "no-such-file"}).text, "cannot read"));
  CHECK(run_on(lost_update, {"replay"}).verdict == Verdict::Error);
  CHECK_THROWS_AS(static_cast<void>(parse_saved_result(R"({"format":)" + std::string(200'000, '[') +
                                                       std::string(200'000, ']') + "}")),
                  InputError);
  CHECK(parse_saved_result("\xEF\xBB\xBF" + saved.dump() + "\r\n").kind == Kind::Final);
}

TEST_CASE("no change to one field of a saved result is a fault in heddle") {
  const Json saved = run_on(lost_update, {"check"}).json;
  const Json flat = saved.flatten();
  const Json values =
      Json::parse(R"([null, -1, 0, 1, 6, 4294967296, 1.5, "", "Adder[1]", "race", "abstract", [], {}])");
  for (const auto& field : flat.items()) {
    if (field.key().starts_with("/trace")) continue;
    for (const Json& value : values) {
      Json changed = saved;
      changed[Json::json_pointer(field.key())] = value;
      const Report report = replay_on(lost_update, changed);
      INFO(field.key(), " ", value.dump(), report.text);
      REQUIRE_FALSE(report.json.contains("internal"));
    }
  }
}

}  // namespace
}  // namespace heddle::test
