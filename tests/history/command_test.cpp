#include <doctest/doctest.h>

#include "checker/cli/app.hpp"

namespace heddle::cli {
namespace {

const std::string good = HEDDLE_SOURCE_DIR "/tests/history/patterns/queue-pending-removal-takes-head.jsonl";
const std::string bad = HEDDLE_SOURCE_DIR "/tests/history/patterns/queue-out-of-order.jsonl";

Report history(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), "history");
  return execute(arguments, {}).report;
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

TEST_CASE("a history needs its own type") {
  CHECK(history({good}).verdict == Verdict::Error);
  CHECK(history({good, "--type", "stack"})
            .text.starts_with(good + ":1: error: a stack has no operation `enq`"));
}

}  // namespace
}  // namespace heddle::cli
