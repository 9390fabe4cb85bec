#include "checker/history/read.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <random>
#include <sstream>

#include "checker/history/decide.hpp"
#include "frontend/base/diagnostic.hpp"

namespace heddle::history {
namespace {

History parse(Type type, const std::string& text, std::optional<Format> format = std::nullopt) {
  std::istringstream input(text);
  return read(input, type, format, Watch());
}

/// Each operation with its line, and `?` if it is pending; or the error with its line.
std::string listing(Type type, const std::string& text, std::optional<Format> format = std::nullopt) {
  try {
    const History history = parse(type, text, format);
    std::vector<std::string> parts;
    for (const Operation& operation : history.operations) {
      parts.push_back(fmt::format("{} {}{}", operation.line, describe(history, operation),
                                  operation.pending() ? "?" : ""));
    }
    return fmt::format("{}", fmt::join(parts, "; "));
  } catch (const InputError& error) {
    return fmt::format("error {}: {}", error.diagnostics().front().place.line, error.what());
  }
}

bool is_refused(Type type, const std::string& text, int line, std::string_view cause) {
  const std::string result = listing(type, text);
  return result.starts_with(fmt::format("error {}:", line)) && result.find(cause) != std::string::npos;
}

const std::string enq = R"({"process":0,"op":"enq","value":1,"call":1,"return":2})";

TEST_CASE("JSON Lines may have a byte order mark, CRLF, blank lines, other fields and any order of keys") {
  CHECK(listing(Type::Queue, "\xEF\xBB\xBF" + enq + "\r\n\r\n \t\n" +
                                 R"({ "return": 4, "call": 3, "x": [{}], "value": 1.0, "op": "deq" })") ==
        "1 enq(1); 4 deq -> 1");
}

TEST_CASE("lines keep their numbers across blocks of input") {
  std::string text;
  for (int i = 0; i < 5000; ++i) text += enq + (i % 2 == 0 ? "\n" : "\n\n");
  CHECK(parse(Type::Queue, text).operations.back().line == 7499);
  CHECK(is_refused(Type::Queue, text + "{\"op\":\n" + enq, 7501, "JSON object"));
}

TEST_CASE("a line means the same with and without the shortcut for plain lines") {
  std::mt19937 random(1);
  const std::string alphabet = "0019 \"-.,:{}enul\r";
  const auto outcome = [](const std::string& text) {
    if (listing(Type::Queue, text, Format::JsonLines).starts_with("error")) return std::string("error");
    const Operation operation = parse(Type::Queue, text, Format::JsonLines).operations.at(0);
    return fmt::format("{} {} {} {}", listing(Type::Queue, text), operation.process, operation.call,
                       operation.ret);
  };
  const std::array<std::string, 3> lines{
      enq, R"({"return": null, "op": "deq", "value": 70, "process": 12, "call": 0})",
      R"({"process":3,"op":"deq","value":null,"call":922337203685477580,"return":9223372036854775806})"};
  for (std::size_t round = 0; round < 6000; ++round) {
    std::string line = lines.at(round % lines.size());
    line.replace(random() % line.size(), random() % 2, random() % 2, alphabet[random() % alphabet.size()]);
    INFO(line);
    // The shortcut declines a line that begins with a tab.
    REQUIRE(outcome(line + "\n") == outcome("\t" + line + "\n"));
  }
}

TEST_CASE("a null value is an empty removal only if the removal returns") {
  CHECK(listing(Type::Stack, R"({"op":"pop","value":null,"call":1,"return":2}
                                {"op":"pop","call":1,"return":null})") == "1 pop -> empty; 2 pop?");
}

TEST_CASE("JSON Lines has every type") {
  CHECK(listing(Type::Set, R"({"op":"remove","value":"é","result":false,"call":1,"return":2})") ==
        "1 remove(\"é\") -> false");
  CHECK(listing(Type::CasRegister, R"({"op":"cas","value":[null,2],"call":1,"return":2})") ==
        "1 cas(nil, 2)");
  CHECK(listing(Type::Kv, R"({"op":"get","key":"k","value":"a\u001b","call":1,"return":2})") ==
        R"(1 get("k") -> "a<U+001B>")");
}

TEST_CASE("times may have fractions, and large integers keep every digit") {
  const auto accepts = [](std::string_view ret, std::string_view call) {
    const std::string text = fmt::format(R"({{"op":"deq","value":1,"call":-1,"return":{}}}
                                            {{"op":"enq","value":1,"call":{},"return":null}})",
                                         ret, call);
    return decide(parse(Type::Queue, text), Watch()).linearizable();
  };
  CHECK(accepts("2", "1.5"));
  CHECK_FALSE(accepts("2", "2.5"));
  CHECK_FALSE(accepts("-0.5", "-0.25"));
  CHECK(accepts("1700000000000000001", "1700000000000000001"));
  CHECK_FALSE(accepts("1700000000000000001", "1700000000000000002"));
}

TEST_CASE("a malformed line of JSON is refused with its number and the cause") {
  const auto refused = [](const std::string& line, std::string_view cause) {
    return is_refused(Type::Queue, enq + "\n" + line + "\n" + enq, 2, cause);
  };
  CHECK(refused(R"({"op":"enq","value":1,"call":1)", "JSON object"));
  CHECK(refused(enq + enq, "JSON object"));
  CHECK(refused("[1]", "JSON object"));
  CHECK(refused("{\"op\":\"enq\",\"value\":1,\n\"call\":1,\"return\":2}", "JSON object"));
  CHECK(refused(R"({"op":"enq","value":1,"call":1})", "\"return\" is missing"));
  CHECK(refused(R"({"op":"enq","value":1,"call":3,"return":2})", "before"));
  CHECK(refused(R"({"op":"enq","value":1,"call":"1","return":2})", "number"));
  CHECK(refused(R"({"op":"enq","value":null,"call":1,"return":2})", "needs a value"));
  CHECK(refused(R"({"op":"enq","value":1,"value":2,"call":1,"return":2})", "twice"));
  CHECK(refused(R"({"op":"push","value":1,"call":1,"return":2})", "no operation `push`"));
  CHECK(refused(R"({"x":)" + std::string(300, '[') + std::string(300, ']') + "}", "nested"));
  CHECK(is_refused(Type::PriorityQueue, R"({"op":"ins","value":"a","call":1,"return":2})", 1, "integers"));
  CHECK(is_refused(Type::Queue, std::string("\xFF\xFE{\0", 4), 1, "UTF-16"));
}

TEST_CASE("in EDN, ok takes effect, fail does not, and info or silence may") {
  CHECK(listing(Type::CasRegister, R"(; a comment [
[{:process 0, :type :invoke, :f :read, :value 7}
 {:process :nemesis, :type :info, :f :start, :value "Cut off [:n1 #{\"}"}
 #jepsen.history.Op{:f :cas :value [1 2N] :process 1 :type :invoke}
 {:process 0, :type :ok, :f :read,
  :value nil, :error #error {:via [#object[a 0x1 "b"] \] ##Inf #"\d" #{1}]}}
 {:process 1, :type :info, :f :cas, :value :timed-out} #_{:process 1}
 {:process 0, :type :invoke, :f :write, :value 3} {:process 0, :type :fail, :f :write}
 {:process 0, :type :invoke, :f :write, :value 4}])") == "2 read -> nil; 4 cas(1, 2)?; 9 write(4)?");
}

TEST_CASE("independent keys are found in the values") {
  CHECK(listing(Type::CasRegister, R"({:process 0 :type :invoke :f :cas :value [7 [1 2]]}
                                      {:process 1 :type :invoke :f :read :value [8 nil]}
                                      {:process 1 :type :ok :f :read :value [8 3]})") ==
        "1 cas(7, 1, 2)?; 2 read(8) -> 3");
  CHECK(listing(Type::CasRegister, "({:process 0 :type :invoke :f :write :value [7 1]})") ==
        "1 write([7 1])?");
}

TEST_CASE("malformed EDN is refused with its line and the cause") {
  const auto refused = [](const std::string& line, std::string_view cause) {
    return is_refused(Type::CasRegister, "{:process 0 :type :invoke :f :read}\n" + line, 2, cause);
  };
  CHECK(refused("{:process 0 :type :ok\n", "not closed"));
  CHECK(refused("[{:process 0 :type :ok :f :read}\n", "not closed"));
  CHECK(refused("{:process 0 :error \"\n}", "string"));
  CHECK(refused("{:process 0 :type}", "no value"));
  CHECK(refused("{:process 0 :f :read}", "no :type"));
  CHECK(refused("{:process 0 :type :done :f :read}", "`done`"));
  CHECK(refused("{:process 1 :type :ok :f :read}", "not invoked"));
  CHECK(refused("{:process 0 :type :ok :f :write}", "invoked a `read`"));
  CHECK(refused("{:process 0 :type :invoke :f :read}", "again"));
  CHECK(refused("{:process 1 :type :invoke :f :cas :value 1}", "[old new]"));
  CHECK(refused("{:process 1 :type :invoke :f :txn}", "no operation `txn`"));
  CHECK(refused(std::string(100000, '['), "nested"));
  CHECK(refused(std::string(100000, '#') + " #a #a", "expected an event"));
}

TEST_CASE("a log may have any logger's prefix, and other lines") {
  CHECK(listing(Type::CasRegister,
                "[main] INFO jepsen.core - 5 :nodes ready (\n"
                "INFO  jepsen.util - 2\t:invoke\t:cas\t[3 0]\r\n"
                "2020-01-01 10:00:00,1{GMT}\tINFO\t[jepsen worker 0] jepsen.util: 0   :invoke   :read   nil\n"
                "INFO [2020-01-01] jepsen nemesis - jepsen.util :nemesis :info :start \"[\n"
                "\tat clojure.core$apply.invoke(core.clj:1)\n"
                "2 :info :cas :timed-out indeterminate: (\n"
                "0 :ok :read 3") == "2 cas(3, 0)?; 3 read -> 3");
  CHECK(is_refused(Type::CasRegister, "x\nINFO jepsen.util - 2 :invok :read nil", 2, "`invok`"));
  CHECK(is_refused(Type::CasRegister, "x\nINFO jepsen.util - 2 :invoke :cas [3", 2, "not closed"));
}

TEST_CASE("a file with no operations is a history only if it is blank or has only the nemesis") {
  CHECK(listing(Type::Kv, " \n").empty());
  CHECK(listing(Type::Kv, "[]").empty());
  CHECK(listing(Type::Kv, "[{:process :nemesis :type :info :f :kill}]").empty());
  CHECK(is_refused(Type::Kv, "process,op\n0,get\n", 1, "no events"));
  CHECK(is_refused(Type::Kv, "0 :invoke :read nil\n0 :fail :read nil", 1, "no operation"));
}

TEST_CASE("a format that is named overrides the guess") {
  CHECK(listing(Type::Kv, "{banner}\n0 :invoke :put 1", Format::Log) == "2 put(1)?");
  CHECK(listing(Type::Queue, enq, Format::Edn).starts_with("error 1"));
}

}  // namespace
}  // namespace heddle::history
