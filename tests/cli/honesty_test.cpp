// `verified` and exit code 0 mean that something was shown.

#include <doctest/doctest.h>

#include "tests/counterexamples/support.hpp"

namespace heddle::test {
namespace {

std::string headline_of(const Report& report) { return report.text.substr(0, report.text.find('\n')); }

TEST_CASE("a command that proves nothing does not say `verified`") {
  for (const char* const command : {"graph", "ir"})
    CHECK(run_on(lost_update, {command}).json["verdict"] == "unchecked");
  const Json saved = run_on(lost_update, {"check"}).json;
  CHECK(replay_on(edited(lost_update, "== 2", ">= 1"), saved).json["verdict"] == "unchecked");
  const Report renamed = replay_on(edited(lost_update, "Adder", "Worker"), saved);
  CHECK(renamed.verdict == Verdict::Incomplete);
  CHECK(renamed.json["verdict"] == "incomplete");
}

TEST_CASE("a headline names what was left unchecked") {
  const std::string model = "int x; thread T { x = 1; } invariant x == 0;";
  CHECK(answer(run_on(model, {"traces"})) == "invariant");
  CHECK(answer(run_on("int x; thread T { x = 1; } final x == 0;", {"traces"})) == "final");
  CHECK(has(headline_of(run_on(model, {"traces", "--open", "0..1"})), "not checked: invariants"));
  CHECK(has(headline_of(run_on("int x; thread T[2] { x++; }", {"check", "--races", "ignore"})),
            "not checked: races"));
}

TEST_CASE("an abstraction's verdicts say what they rest on") {
  const std::string model =
      "int x; abstract x as v in 0..2: true; thread T[2] { transaction (read_committed) { x = (x + 1) % 3; } "
      "}";
  const Report abstract = run_on(model + "thread U { assume(choose(bool)); }", {"abstract"});
  CHECK(has(abstract.text, "some executions are cut"));
  CHECK(has(headline_of(abstract), "not checked: deadlock"));
  const Report serial = run_on(model, {"serial"});
  CHECK(has(headline_of(serial), "serializable up to the abstraction"));
  CHECK(serial.json["real_cycle"] == true);
  CHECK(run_on(edited(model, "(read_committed)", ""), {"serial"}).json["real_cycle"] == false);
}

TEST_CASE("`auto` takes no proof with a gap for a whole one") {
  const std::string model = "volatile int n; thread T { while (true) n += 2; } invariant n % 2 == 0;";
  CHECK(has(headline_of(run_on(model, {"fix", "--domain", "parity"})), "not checked: overflow"));
  const Report repaired = run_on(edited(model, "n += 2;", "{ n++; n++; }"), {"fix"});
  CHECK(repaired.verdict == Verdict::Incomplete);
  CHECK(repaired.json["solutions"].size() == 1);
  const std::string stuck =
      "volatile int n; daemon thread T { while (true) n = (n + 1) % 1000000000; } thread U { await(n < 0); }";
  CHECK(run_on(stuck, {"fix"}).verdict != Verdict::Verified);
}

TEST_CASE("a line that is nearly an expect line is refused, and prose is not") {
  const std::string model = "// expect: check => verified\nthread T { }\n";
  for (const char* const line :
       {"// expect check => race", "// Expect: check => race", "// expects: check => race",
        "// exepct: check => race", "/// expect: check => race", "/* expect: check => race */",
        "int x; // expect: check => race", "// check => race"})
    CHECK_MESSAGE(run_on(model + line, {"test"}).verdict == Verdict::Error, line);
  for (const char* const line : {"// expected: x is 2", "// Expect check to fail.", "// a => b"})
    CHECK_MESSAGE(run_on(model + line, {"test"}).verdict == Verdict::Verified, line);
}

TEST_CASE("a page shows the constants and the form that ran") {
  const Scratch scratch;
  const std::string page = scratch.path("page.html");
  run_on("const N = 1;\nint x; thread T[N] { transaction { x++; } }",
         {"isolation", "-D", "N=2", "--html", page});
  CHECK(has(contents(page), "const N = 1;  // ran with -D N=2"));
  CHECK(has(contents(page), "[2,\"  // ran at the form read_committed\"]"));
}

TEST_CASE("`graph` obeys `option max_states`") {
  CHECK(run_on("option max_states = 2;\n" + std::string(lost_update), {"graph"}).verdict ==
        Verdict::Incomplete);
  CHECK(run_on("option max_states = 9000; volatile int x; thread T { x = choose(0..1200); }", {"graph"})
            .json["states"] > 1000);
}

}  // namespace
}  // namespace heddle::test
