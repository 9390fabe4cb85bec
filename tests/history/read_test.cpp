#include "checker/history/read.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <random>
#include <sstream>

#include "checker/history/decide.hpp"
#include "frontend/base/diagnostic.hpp"

namespace heddle::history {
namespace {

History parse(Type type, const std::string& text, std::optional<Format> format = std::nullopt,
              Keyed keyed = Keyed::Auto) {
  std::istringstream input(text);
  return read(input, {type, format, keyed}, Watch());
}

/// Each operation with its line, and `?` if it is pending; or the error with its line.
std::string listing(Type type, const std::string& text, std::optional<Format> format = std::nullopt,
                    Keyed keyed = Keyed::Auto) {
  try {
    const History history = parse(type, text, format, keyed);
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
  const auto outcome = [](Type type, const std::string& text) {
    if (listing(type, text, Format::JsonLines).starts_with("error")) return std::string("error");
    const Operation operation = parse(type, text, Format::JsonLines).operations.at(0);
    return fmt::format("{} {} {} {} {}", listing(type, text), operation.process, operation.call,
                       operation.ret, operation.result);
  };
  const std::array<std::pair<Type, std::string>, 7> lines{
      {{Type::Queue, enq},
       {Type::Queue, R"({"return": null, "op": "deq", "value": 70, "process": 12, "call": 0})"},
       {Type::Queue,
        R"({"process":3,"op":"deq","value":null,"call":922337203685477580,"return":9223372036854775806})"},
       {Type::Set, R"({"op":"add","value":1,"result":false,"key":0,"call":1,"return":2})"},
       {Type::CasRegister, R"({"op":"cas","value":[1, 20],"result":false,"call":1,"return":null})"},
       {Type::CasRegister, R"({"op":"write","value":[1,2],"key":10,"call":1,"return":2})"},
       {Type::CasRegister, R"({"op":"read","value":1,"key":10,"call":1,"return":null})"}}};
  for (std::size_t round = 0; round < 14000; ++round) {
    const Type type = lines.at(round % lines.size()).first;
    std::string line = lines.at(round % lines.size()).second;
    line.replace(random() % line.size(), random() % 2, random() % 2, alphabet[random() % alphabet.size()]);
    INFO(line);
    // The shortcut declines a line that begins with a tab.
    REQUIRE(outcome(type, line + "\n") == outcome(type, "\t" + line + "\n"));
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
  CHECK(accepts("1700000000.000000002", "1700000000.0000000020"));
  CHECK_FALSE(accepts("1700000000.000000001", "1700000000.000000002"));
  CHECK_FALSE(accepts("1.2345678901234566e-05", "1.2345678901234567e-05"));
}

TEST_CASE("a malformed line of JSON is refused with its number and the cause") {
  const auto refused = [](const std::string& line, std::string_view cause) {
    return is_refused(Type::Queue, enq + "\n" + line + "\n" + enq, 2, cause);
  };
  CHECK(refused(R"({"op":"enq","value":1,"call":1)", "JSON object"));
  CHECK(refused(enq + enq, "JSON object"));
  CHECK(refused(R"({"op":"enq","value":1,"call":1,"return":2,"x":NaN})", "`NaN`"));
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
  CHECK(is_refused(Type::Queue, std::string("\xFF\xFE{\0", 4), 0, "UTF-16"));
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
                "\tat clojure.core$apply.invoke(core.clj:1)\n200 OK\n"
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

/// The events of calls that come one after the other. Each is a function, its argument and its result.
std::string calls(std::initializer_list<std::array<std::string_view, 3>> steps) {
  std::string text;
  for (const auto& [function, argument, result] : steps) {
    text += fmt::format("[0 :invoke :{0} {1}]\n[0 :ok :{0} {2}]\n", function, argument, result);
  }
  return text;
}

bool is_accepted(Type type, const std::string& text) {
  return decide(parse(type, text), Watch(), true).linearizable();
}

TEST_CASE("values are equal as EDN defines it") {
  const auto equal = [](std::string_view one, std::string_view other) {
    return is_accepted(Type::CasRegister, calls({{"write", one, one}, {"read", "nil", other}}));
  };
  CHECK(equal("+1N", "1"));
  CHECK(equal("123456789012345678901234567890N", "123456789012345678901234567890"));
  CHECK(equal("1.50", "15e-1"));
  CHECK(equal("(1 #{2 3} 4)", "[1 #{3 2} 4]"));
  CHECK(equal(R"("\ud83d\ude00\u0041")", "\"\U0001F600A\""));
  CHECK(equal(R"(\u0020)", R"(\space)"));
  CHECK(equal("#:a{:b 1 :_/c 2 :d/e 3 4 5}", "{:a/b 1 :c 2 :d/e 3 4 5}"));
  CHECK(equal(R"(#inst "2020-01-01T00:30:00.50+01:00")", R"(#inst "2019-12-31T23:30:00.5Z")"));
  CHECK(equal(R"(#uuid "AB")", R"(#uuid "ab")"));
  CHECK_FALSE(equal("1", "1.0"));
  CHECK_FALSE(equal("1.0M", "1.0"));
  CHECK_FALSE(equal(":a/b", ":c/b"));
  CHECK_FALSE(equal("#:a{:b 1}", "{:b 1}"));
  CHECK_FALSE(equal(R"(#uuid "ab")", R"("ab")"));
}

TEST_CASE("numbers are equal as JSON defines it, to the last digit") {
  const auto equal = [](std::string_view one, std::string_view other) {
    return is_accepted(Type::Queue, fmt::format(R"({{"op":"enq","value":{},"call":1,"return":2,"x":1e999}}
                                                   {{"op":"deq","value":{},"call":3,"return":4}})",
                                                one, other));
  };
  CHECK(equal("1e2", "100"));
  CHECK(equal("-0.0", "0"));
  CHECK(equal("9007199254740993.0", "9007199254740993"));
  CHECK(equal(R"({"a":1,"b":"\u00e9"})", R"({"b":"é","a":1.0})"));
  CHECK_FALSE(equal("170141183460469231731687303715884105727", "170141183460469231731687303715884105726"));
  CHECK_FALSE(equal("0.1", "0.10000000000000000001"));
}

TEST_CASE("a field that is missing, in other letter case or at odds with the operation is refused") {
  CHECK(is_refused(Type::Queue, R"({"op":"enq","value":1,"call":1,"return":2,"KEY":1})", 1, "lower case"));
  CHECK(is_refused(Type::Queue, "{:process 0 :type :invoke :f :enq :Value 1}", 1, "lower case"));
  CHECK(is_refused(Type::Queue, "[0 :invoke :deq]\n[0 :ok :deq]", 2, "no `value`"));
  CHECK(
      is_refused(Type::Queue, R"({"op":"deq","value":1,"result":2,"call":1,"return":2})", 1, "contradicts"));
  CHECK(is_refused(Type::Mutex, R"({"op":"lock","result":false,"call":1,"return":2})", 1, "contradicts"));
  CHECK(is_refused(Type::Set, R"({"op":"contains","value":1,"call":1,"return":2})", 1, "`result`"));
  CHECK(listing(Type::Kv, R"({"op":"put","value":1,"result":{"n":1},"call":1,"return":2})") == "1 put(1)");
  CHECK(is_refused(Type::Set, calls({{"read", "nil", "[1 1]"}}), 2, "twice"));
  CHECK(is_refused(Type::Counter, calls({{"add", "1.5", "1.5"}}), 2, "integers"));
  CHECK(listing(Type::Queue, R"({"op":"enq","value":1,"result":true,"call":1,"return":2})") == "1 enq(1)");
}

TEST_CASE("bytes that are not UTF-8 matter only in a value") {
  CHECK(listing(Type::Queue, "; \xE4\n[0 :invoke :enq 1] ; \xC3") == "2 enq(1)?");
  CHECK(listing(Type::Queue, "INFO \xE4\n0 :invoke :enq 1") == "2 enq(1)?");
  CHECK(listing(Type::Queue, "{\"note\":\"\xE4\"," + enq.substr(1)) == "1 enq(1)");
  CHECK(is_refused(Type::Queue, "[0 :invoke :enq \"\xE4\"]", 1, "not UTF-8"));
}

TEST_CASE("events may be JSON, in lines or in an array, as objects or as vectors") {
  const std::string invoke = R"({"process":0,"type":"invoke","f":"enq","value":1})";
  const std::string nemesis = R"({"process":"nemesis","type":"info","f":"kill"})";
  CHECK(listing(Type::Queue, nemesis + "\n" + invoke) == "2 enq(1)?");
  CHECK(listing(Type::Queue, "[\n" + nemesis + ",\n" + invoke + "\n]\n") == "3 enq(1)?");
  CHECK(listing(Type::Queue, R"([[0, "invoke", "enq", 1], [0, "ok", "enq", 1]])") == "1 enq(1)");
  CHECK(listing(Type::Queue, R"([0, "invoke", "enq", 1])") == "1 enq(1)?");
  CHECK(listing(Type::Queue, "[[:nemesis :info :kill nil]\n [0 :invoke :enq 1]]") == "2 enq(1)?");
  CHECK(is_refused(Type::Queue, invoke + "\n" + enq + "\n", 2, "mixes"));
  CHECK(is_refused(Type::Queue, "[" + invoke + ",\n{\"a\":tru}]", 2, "malformed"));
  CHECK(is_refused(Type::Queue, "[" + invoke + ",\n", 1, "cut short"));
  CHECK(is_refused(Type::Queue, "[" + invoke + "]\n[" + nemesis + "]", 1, "malformed"));
  CHECK(is_refused(Type::Queue, enq + "\n{\u00A0" + enq.substr(1), 2, "non-breaking"));
}

TEST_CASE("what would be left out, or taken in the wrong order, is refused") {
  CHECK(is_refused(Type::Queue, R"({"process":"1","type":"invoke","f":"enq","value":1})", 1, "integer"));
  CHECK(listing(Type::Queue, "[:nemesis :info :drain nil]\n[0 :invoke :enq 1]") == "2 enq(1)?");
  CHECK(is_refused(Type::Queue, R"({"op":"enq","value":1,"call":1,"return":2,"type":"fail"})", 1, "failed"));
  CHECK(listing(Type::Queue, R"({"op":"enq","value":1,"call":1,"return":null,"type":"info"})") ==
        "1 enq(1)?");
  CHECK(is_refused(Type::Queue,
                   "{:process 0 :type :invoke :f :enq :value 1 :index 2}\n"
                   "{:process 1 :type :invoke :f :enq :value 2 :index 1}",
                   2, "order of time"));
  CHECK(is_refused(Type::Counter, calls({{"add", "1", "1"}, {"add", "1", "2"}}), 4, "invoked with"));
  CHECK(is_refused(Type::Queue, R"({"op":"enq","value":1,"call":1,"return":2,"type":"FAIL"})", 1, "failed"));
  CHECK(is_refused(Type::CasRegister,
                   calls({{"write", "[:a 1]", "[:b 1]"}, {"read", "[:a nil]", "[:a nil]"}}), 2,
                   "another key"));
  CHECK(listing(Type::Counter, calls({{"add", "[:a nil]", "[:a 5]"}})) == "1 add(:a, 5)");
}

TEST_CASE("keys are guessed only from evidence that agrees") {
  const std::string mixed =
      calls({{"write", "[0 1]", "[0 1]"}, {"read", "[0 nil]", "[0 1]"}, {"read", "nil", "[0 1]"}});
  CHECK(is_refused(Type::CasRegister, mixed, 5, "--keyed"));
  CHECK(listing(Type::CasRegister, mixed, {}, Keyed::Yes) == "1 write(0, 1); 3 read(0) -> 1; 5 read(0) -> 1");
  CHECK(listing(Type::CasRegister, mixed, {}, Keyed::No) ==
        "1 write([0 1]); 3 read -> [0 1]; 5 read -> [0 1]");
  CHECK(listing(Type::Mutex, calls({{"acquire", "[:a nil]", "[:a nil]"}})) == "1 acquire(:a)");
  CHECK(listing(Type::Set, calls({{"read", "[7 nil]", "[7 #{2 1}]"}})) == "1 read(7) -> #{1 2}");
  CHECK(listing(Type::Stack, R"({"op":"push","value":[1,2],"call":1,"return":2})", {}, Keyed::Yes) ==
        "1 push(1, 2)");
  CHECK(listing(Type::Queue, enq + "\n", {}, Keyed::Yes).starts_with("error 1"));
}

TEST_CASE("a drain removes its values in order, and then finds nothing") {
  const std::string filled = calls({{"enqueue", "1", "1"}, {"enqueue", "2", "2"}});
  CHECK(is_accepted(Type::Queue, filled + calls({{"drain", "nil", "[1 2]"}})));
  CHECK(is_accepted(Type::Pool, filled + calls({{"drain", "nil", "[2 1]"}})));
  CHECK_FALSE(is_accepted(Type::Queue, filled + calls({{"drain", "nil", "[2 1]"}})));
  CHECK_FALSE(is_accepted(Type::Queue, filled + calls({{"drain", "nil", "[1]"}})));
  CHECK(is_accepted(Type::Queue, filled + "[1 :invoke :drain nil]\n" + calls({{"dequeue", "nil", "nil"}})));
}

TEST_CASE("a log is read through colour codes and non-breaking spaces") {
  CHECK(listing(Type::Kv, "\x1B[1;32m0\u00A0:invoke\x1B[m :put \"a\u00A0b\"\x1B[0m") ==
        "1 put(\"a\u00A0b\")?");
  CHECK(listing(Type::Kv, "\x1B[32m{:process\u00A00 :type :invoke :f :put :value 1\x1B[0m}") == "1 put(1)?");
}

TEST_CASE("a line that looks like an event is never skipped") {
  for (const char* const line :
       {"0 ok :read 1", "0 :OK :read 1", "0 ok read 1", "0 :ok", "0 :read 1", "0x :ok :read 1", ":ok :read 1",
        "0:ok :read 1", "12:00:01 0 :ok :read 1", "0 :ok :read 1 2", "INFO jepsen.util - 0 :o",
        "0 :ok :read 1\t1 :ok :read 2", "{:process 0, :type :ok, :f :read, :value 1}"}) {
    INFO(line);
    CHECK(is_refused(Type::CasRegister, std::string("0 :invoke :read nil\n") + line, 2, ""));
  }
}

TEST_CASE("a log ends where the checker's report begins") {
  const std::string run =
      "INFO jepsen.util - 0 :invoke :write 1\nINFO jepsen.core - Analyzing\n0 :invoke :write 1\n";
  CHECK(listing(Type::CasRegister, run) == "1 write(1)?");
  CHECK(is_refused(Type::CasRegister, run + run, 4, "its own file"));
  CHECK(is_refused(Type::Kv, "INFO jepsen.util - 0 :invoke :put 1\nAgain:\n1 :invoke :put 1", 3, "report"));
}

TEST_CASE("a disturbance lasts until the operation that undoes it has ended") {
  const History history = parse(Type::Kv, R"([:nemesis :info :start nil] [:nemesis :info :start :cut]
      [:clock :info :bump nil] [:clock :info :bump 5] [:nemesis :info :stop nil] [:nemesis :info :stop :healed]
      [:nemesis :info :kill nil])");
  std::vector<std::string> bands;
  bands.reserve(history.disturbances.size());
  for (const Disturbance& band : history.disturbances) {
    bands.push_back(fmt::format("{} {} {}", band.what, band.from, band.to == never ? -1 : band.to));
  }
  CHECK(bands == std::vector<std::string>{"start to stop 0 5", "bump 2 3", "kill 6 -1"});
}

TEST_CASE("a format that is named overrides the guess") {
  CHECK(listing(Type::Kv, "{banner}\n0 :invoke :put 1", Format::Log) == "2 put(1)?");
  CHECK(listing(Type::Queue, enq, Format::Edn).starts_with("error 1"));
}

}  // namespace
}  // namespace heddle::history
