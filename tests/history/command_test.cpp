#include <doctest/doctest.h>

#include <fstream>
#include <sstream>

#include "checker/tools/cli/app.hpp"

namespace heddle::cli {
namespace {

const std::string good = HEDDLE_SOURCE_DIR "/tests/history/patterns/queue-pending-removal-takes-head.jsonl";
const std::string bad = HEDDLE_SOURCE_DIR "/tests/history/patterns/queue-out-of-order.jsonl";
const std::string forms = HEDDLE_SOURCE_DIR "/tests/history/forms/";

Report history(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), "history");
  return execute(arguments, {});
}

TEST_CASE("a witness says what a pending removal took") {
  const Json json = history({good, "--type", "queue", "--witness", "--json"}).json;
  CHECK(json.at("verdict") == "verified");
  CHECK(json.at("witness").at(2).at("operation") == "deq -> 1");
}

TEST_CASE("several files give one object with the worst verdict") {
  const Json json = history({good, bad, "--type", "queue", "--json"}).json;
  CHECK(json.at("verdict") == "violated");
  CHECK(json.at("files").at(0).at("verdict") == "verified");
  CHECK(json.at("files").at(1).at("kind") == "not-linearizable");
  CHECK(json.at("files").at(1).at("core").size() == 4);
}

TEST_CASE("a type may be spelt as in a model") {
  const std::string file = HEDDLE_SOURCE_DIR "/tests/history/patterns/priority-queue-out-of-order.jsonl";
  CHECK(history({file, "--type", "priority_queue"}).verdict == Verdict::Violated);
}

TEST_CASE("each file of forms gets one of its known answers") {
  std::ifstream table(forms + "expected.tsv");
  std::string file, flags, expected;
  std::getline(table, file);
  std::size_t rows = 0;
  for (; std::getline(table, file, '\t') && std::getline(table, flags, '\t') && std::getline(table, expected);
       ++rows) {
    std::vector<std::string> arguments{forms + file, "--json", "--witness", "--max-time", "60"};
    std::istringstream words(flags);
    for (std::string word; words >> word;) arguments.push_back(word);
    const Json json = history(arguments).json;
    const std::string answer = json.contains("kind") ? json.at("kind") : json.at("verdict");
    INFO(file, " ", flags, ": ", answer);
    CHECK(("|" + expected + "|").find("|" + answer + "|") != std::string::npos);
  }
  CHECK(rows > 0);
}

TEST_CASE("a report counts the events and the lines that were skipped") {
  const std::string file = forms + "log-then-report.log";
  const Json json = history({file, "--type", "cas-register", "--json"}).json;
  CHECK(json.at("events") == 4);
  CHECK(json.at("skipped_lines") == 4);
  CHECK(history({file, "--type", "cas-register"}).text.find("read 4 events, skipped 4 lines") !=
        std::string::npos);
}

TEST_CASE("--initial is suggested only if it could help") {
  const auto hint = [](const std::string& file) {
    return history({forms + file, "--type", "cas-register", "--json"}).json.value("hint", "");
  };
  CHECK(hint("starts-at-zero.edn").ends_with("--initial 0"));
  CHECK(hint("write-ok-differs.edn").empty());
}

TEST_CASE("a lost member of a set is named") {
  const Json json = history({forms + "jepsen-set.edn", "--type", "set", "--json"}).json;
  CHECK(json.at("message").get<std::string>().ends_with("(the value is 2)"));
  CHECK(json.at("core").size() == 2);
}

TEST_CASE("a history needs its own type") {
  CHECK(history({good}).verdict == Verdict::Error);
  CHECK(history({good, "--type", "stack"})
            .text.starts_with(good + ":1: error: a stack has no operation `enq`"));
}

}  // namespace
}  // namespace heddle::cli
