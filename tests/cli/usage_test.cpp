#include <doctest/doctest.h>

#include <sstream>

#include "tests/support/run.hpp"

namespace heddle::test {
namespace {

constexpr std::string_view racy = "const N = 2; int x; thread T[N] { x = 1; }";

TEST_CASE("bad usage is an error that names its cause") {
  const std::vector<std::pair<std::vector<std::string>, std::string>> calls{
      {{"check", "-D", "M=1"}, "M"},
      {{"check", "-D", "N=true"}, "N"},
      {{"check", "-D", "N"}, "NAME=VALUE"},
      {{"check", "--jobs", "0"}, "--jobs"},
      {{"check", "--max-memory", "lots"}, "--max-memory"},
      {{"check", "--max-time", "-1"}, "--max-time"},
      {{"check", "--reduce", "local,fast"}, "--reduce"},
      {{"check", "--races", "maybe"}, "--races"},
      {{"check", "--word-bits", "32"}, "31"},
      {{"outcomes", "--of", "y"}, "y"},
      {{"chekc"}, "check"}};
  for (const auto& [arguments, cause] : calls) {
    const Report report = run_on(racy, arguments);
    INFO(report.text);
    CHECK(report.verdict == Verdict::Error);
    CHECK(report.json["message"].get<std::string>().find(cause) != std::string::npos);
  }
  CHECK(run({"check", "no-such-file.hed"}).verdict == Verdict::Error);
  CHECK(run({"check", HEDDLE_SOURCE_DIR}).verdict == Verdict::Error);
}

TEST_CASE("a flag beats an option line, and of a repeated flag the last wins") {
  const std::string model = "option races = ignore;" + std::string(racy);
  CHECK(answer(run_on(model, {"check"})) == "verified");
  CHECK(answer(run_on(model, {"check", "--races", "report"})) == "race");
  CHECK(answer(run_on(model, {"check", "--races", "report", "--races", "ignore"})) == "verified");
  CHECK(answer(run_on(racy, {"check", "-D", "N=3", "-D", "N=1"})) == "verified");
}

TEST_CASE("every command's help has an example of that command") {
  const std::string overview = run({"--help"}).text;
  std::istringstream lines(
      overview.substr(overview.find("Subcommands:") + std::string_view("Subcommands:\n").size()));
  int commands = 0;
  for (std::string line; std::getline(lines, line) && !line.empty(); ++commands) {
    std::string command;
    std::istringstream(line) >> command;
    const std::string help = run({command, "--help"}).text;
    INFO(help);
    CHECK(help.find("heddle " + command + " ", help.find("Example:")) != std::string::npos);
  }
  CHECK(commands >= 10);
}

TEST_CASE("an expect line cannot write a file") {
  const Scratch scratch;
  for (const std::string command : {"check --html ", "check --html=", "fix -o "}) {
    const std::string model =
        "// expect: " + command + scratch.path("written") + " => race\n" + std::string(racy);
    CHECK(run_on(model, {"test"}).verdict == Verdict::Error);
    CHECK_FALSE(std::filesystem::exists(scratch.path("written")));
  }
}

TEST_CASE("a model's text cannot steer the terminal") {
  const Report report = run_on("thread T { assert(false, \"\x1b[2J\"); /* \x1b]0;x\x07 */ }", {"check"});
  CHECK(report.text.find('\x1b') == std::string::npos);
}

TEST_CASE("`--stats` counts the interleavings, and says what is shared") {
  const Report report = run_on("volatile int x; int mine; thread A { x = 1; mine = 1; } thread B { x = 2; }",
                               {"check", "--stats"});
  INFO(report.json.dump());
  // B's write comes before, between or after those of A.
  CHECK(report.text.find("interleavings     3\n") != std::string::npos);
  CHECK(report.text.find("shared globals    x\n") != std::string::npos);
}

}  // namespace
}  // namespace heddle::test
