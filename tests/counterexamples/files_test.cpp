#include <doctest/doctest.h>

#include "tests/counterexamples/support.hpp"
#include "tests/support/random_model.hpp"

namespace heddle::test {
namespace {

TEST_CASE("--html overwrites no input, under any name") {
  const Scratch scratch;
  const std::string model = scratch.write("model.html", lost_update);
  const std::string other = scratch.write("other.html", lost_update);
  const std::string saved = scratch.write("saved.html", run({"check", model}).json.dump());
  std::filesystem::create_symlink(model, scratch.path("soft.html"));
  std::filesystem::create_hard_link(model, scratch.path("hard.html"));
  for (const char* const name : {"model.html", "./model.html", "soft.html", "hard.html"})
    CHECK(has(run({"check", model, "--html", scratch.path(name)}).text, "is an input"));
  CHECK(has(run({"traces", model, "--equals", other, "--html", other}).text, "is an input"));
  CHECK(has(run({"replay", model, saved, "--html", saved}).text, "is an input"));
  CHECK(has(run({"history", other, model, "--type", "queue", "--html", model}).text, "is an input"));
  CHECK(has(run({"check", "--html", scratch.write("first.hed", "int x;"), model}).text, "no HTML file"));
  CHECK(has(run({"fix", model, "-o", scratch.path("new.html"), "--html", scratch.path("./new.html")}).text,
            "the same file"));
  CHECK(contents(model) == lost_update);
  CHECK(contents(other) == lost_update);
  CHECK(contents(scratch.path("first.hed")) == "int x;");
}

TEST_CASE("--html replaces an old page, but not after an error") {
  const Scratch scratch;
  const std::string page = scratch.path("page");
  CHECK(answer(run_on(lost_update, {"check", "--html", page})) == "final");
  CHECK(run_on("thread", {"check", "--html", page}).verdict == Verdict::Error);
  CHECK(has(contents(page), "VIOLATED"));
  CHECK(run_on("thread T { }", {"check", "--html", page}).verdict == Verdict::Verified);
  CHECK(has(contents(page), "VERIFIED"));
  for (const std::string& bad : {scratch.path(""), scratch.path("no/page.html"), std::string()})
    CHECK(run_on(lost_update, {"check", "--html", bad}).verdict == Verdict::Error);
}

TEST_CASE("a page has none of the terminal's colours") {
  const Scratch scratch;
  const std::string page = scratch.path("page.html");
  const Report report =
      cli::execute({"check", scratch.write("m.hed", lost_update), "--html", page}, {.colours_output = true});
  CHECK(has(report.text, "\x1b["));
  CHECK(has(contents(page), "<title>VIOLATED  final"));
  CHECK_FALSE(has(contents(page), "[0m"));
}

TEST_CASE("a page shows the writes of a failing commit, and a thread that is about to block as waiting") {
  const Scratch scratch;
  const auto film_of = [&](const std::string& model, const std::string& command) {
    return run_on(model, {command, "--html", scratch.path("page.html")}).page.exhibits.at(0).film;
  };
  const Film skew = film_of(
      "int x, y; thread A { transaction (snapshot) { if (y == 0) x = 1; } }"
      "thread B { transaction (snapshot) { if (x == 0) y = 1; } }",
      "serial");
  CHECK(skew.frames.back().changed.globals.at(0).text() == "1");

  const Film waiting = film_of(
      "volatile bool go; thread A { int n = 1; n++; await(go); } thread B { assert(false); }", "check");
  CHECK(waiting.frames.front().changed.threads.at(0).status == "blocked");
}

TEST_CASE("graph marks violating and final states, and refuses a large graph") {
  const Report plain = run_on(lost_update, {"graph", "--reduce", "none"});
  CHECK(plain.json["violating"] == 1);
  CHECK(has(plain.text, "VIOLATION: final"));
  CHECK(has(plain.text, "peripheries=2"));
  CHECK(has(plain.text, "Adder[1] at 6: seen = 1"));
  CHECK(run_on(lost_update, {"graph"}).json["states"] < plain.json["states"]);
  const Report endless = run_on("volatile int x; thread T { while (true) x++; }", {"graph"});
  CHECK(endless.verdict == Verdict::Incomplete);
  CHECK(endless.is_refusal);
  CHECK(has(endless.text, "more than 1,000 states"));
}

TEST_CASE("a graph has a violating state just if a search finds one, and else as many states") {
  for (std::uint64_t seed = first_seed(); seed < first_seed() + seeds(80); ++seed) {
    const std::string model = random_model(seed, {.transactions = seed % 4 == 0});
    const std::string reduce = seed % 3 == 0 ? "none" : "all";
    const Report graph = run_on(model, {"graph", "--reduce", reduce});
    const Report search = run_on(model, {"check", "--reduce", reduce, "--jobs", "1"});
    INFO("seed ", seed, "\n", model, graph.text);
    REQUIRE(graph.verdict != Verdict::Error);
    if (graph.verdict == Verdict::Incomplete || answer(search) == "vacuous") continue;
    REQUIRE((graph.json["violating"] > 0) == (search.verdict == Verdict::Violated));
    if (search.verdict == Verdict::Verified) REQUIRE(graph.json["states"] == search.json["states"]);
  }
}

}  // namespace
}  // namespace heddle::test
