// The library as a user gets it: the one public header, the one archive, and the usual `operator new`.

#include <doctest/doctest.h>

#include <future>
#include <heddle/heddle.hpp>

namespace heddle::test {
namespace {

constexpr const char* lost_update = R"(const N = 2;
volatile int count;
thread Adder[N] {
  int seen = count;
  count = seen + 1;
}
final count == N;
)";

constexpr const char* endless = R"(volatile int x, y, z;
thread A { while (true) x++; }
thread B { while (true) y++; }
thread C { while (true) z++; }
)";

Model model_of(const std::string& text, const ModelOptions& options = {}) {
  return Model(std::make_shared<const Source>("model.hed", text), options);
}

std::optional<Kind> kind_of(const Result& result) {
  return result.violation ? std::optional(result.violation->kind) : std::nullopt;
}

std::optional<Stop> stop_of(const Result& result) {
  return result.stopped ? std::optional(result.stopped->reason) : std::nullopt;
}

TEST_CASE("options beat a model's own lines") {
  Job job;
  CHECK(kind_of(verify(job, model_of(lost_update))) == Kind::Final);
  CHECK(verify(job, model_of(lost_update, {.defines = {"N=1"}})).verdict() == Verdict::Verified);
  const std::string racy = "option races = ignore; int x; thread T[2] { x = 1; }";
  CHECK(verify(job, model_of(racy)).verdict() == Verdict::Verified);
  CHECK(kind_of(verify(job, model_of(racy, {.races = ModelOptions::Races::Report}))) == Kind::Race);
}

TEST_CASE("a model's limit holds for that model alone, and only if the job has none") {
  const std::string counter = "volatile int x; thread T { x = choose(0..99); }";
  Job job;
  CHECK(stop_of(verify(job, model_of("option max_states = 5;" + counter))) == Stop::States);
  CHECK(verify(job, model_of(counter)).verdict() == Verdict::Verified);
  Job roomy({.max_states = 1000});
  CHECK(verify(roomy, model_of("option max_states = 5;" + counter)).verdict() == Verdict::Verified);
}

TEST_CASE("bad input throws, with its place") {
  Job job;
  const Model model = model_of(lost_update);
  CHECK_THROWS_AS(model_of("thread T { y = 1; }"), InputError);
  CHECK_THROWS_AS(model_of(lost_update, {.word_bits = 32}), InputError);
  CHECK_THROWS_AS(static_cast<void>(list_outcomes(job, model, {"nothing"})), InputError);
  CHECK_THROWS_AS(static_cast<void>(list_traces(job, model, {.open = ValueRange{1, 0}})), InputError);
  CHECK_THROWS_AS(static_cast<void>(compare_isolation(job, model)), InputError);
  CHECK_THROWS_AS(Simulation(job, model).take_step({.thread = 7}), InputError);
}

TEST_CASE("each job gives a typed result") {
  Job job;
  const Model racy =
      model_of("int x; thread A { x = 1; } thread B { x = 2; }", {.races = ModelOptions::Races::Ignore});
  CHECK(list_outcomes(job, racy).outcomes.value_or(Outcomes()).size() == 2);
  CHECK(list_traces(job, racy).list.value_or(TraceList()).traces ==
        std::vector<std::string>{"x:=1 x:=2", "x:=2 x:=1"});
  CHECK(!draw_graph(job, racy).nodes.empty());

  const RepairResult repaired = repair(job, model_of(lost_update));
  REQUIRE(repaired.repairs.size() == 1);
  CHECK(verify(job, model_of(repaired.repairs.front().text)).verdict() == Verdict::Verified);

  const Model adders = model_of("int x; thread T[2] { transaction (read_committed) { x = x + 1; } }");
  CHECK(kind_of(check_serializability(job, adders)) == Kind::NotSerializable);
  CHECK(compare_isolation(job, adders).levels.front().is_serializable == true);

  const std::vector<std::string> files{HEDDLE_SOURCE_DIR "/tests/history/patterns/queue-out-of-order.jsonl"};
  CHECK(worst(check_histories(job, files, {.reading = {history::Type::Queue}})) == Verdict::Violated);
}

TEST_CASE("a simulation goes to a violation and back") {
  Job job;
  Simulation simulation(job, model_of(lost_update));
  simulation.take(simulation.way_to_violation().value_or(Schedule()));
  CHECK(simulation.violations(false).at(0).kind == Kind::Final);
  CHECK(simulation.evaluate("count", std::nullopt) == "1");
  simulation.rewind(0);
  CHECK(simulation.evaluate("count", std::nullopt) == "0");
}

TEST_CASE("the memory limit holds though `operator new` counts nothing") {
  // Outcomes and thread stacks lie in ordinary containers, and the states in the store's own pages.
  for (const char* const text :
       {endless, "volatile int n; thread T { int a[999]; while (true) a[n++ % 999] = n; }"}) {
    Job job({.max_memory = 40U << 20U, .max_time = 100});
    CHECK(stop_of(verify(job, model_of(text))) == Stop::Memory);
  }
}

TEST_CASE("jobs on different threads end in any order, and leave no limit behind") {
  const Model model = model_of(endless);
  const auto run_for = [&](double seconds) {
    return std::async(std::launch::async, [&model, seconds] {
      Job job({.max_memory = 1U << 30U, .max_time = seconds});
      return verify(job, model);
    });
  };
  Job interrupted;
  std::future first = run_for(0.05);
  std::future second = run_for(0.15);
  std::future third = std::async(std::launch::async, [&] { return verify(interrupted, model); });
  CHECK(stop_of(first.get()) == Stop::Time);
  interrupted.interrupt();
  CHECK(stop_of(third.get()) == Stop::Interrupt);
  CHECK(stop_of(second.get()) == Stop::Time);
  interrupted.restart();
  CHECK(kind_of(verify(interrupted, model_of(lost_update))) == Kind::Final);
}

}  // namespace
}  // namespace heddle::test
