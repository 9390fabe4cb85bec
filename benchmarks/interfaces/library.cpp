// usage: library_benchmark COMMAND...
// Does through the library what a command line does, up to its result, and prints the seconds. The exit code
// is 2 for a command line that it does not know.

#include <algorithm>
#include <functional>
#include <heddle/heddle.hpp>
#include <iostream>
#include <map>

namespace {

using namespace heddle;
using Work = std::function<void(Job&, const Model&)>;

Work checking(const VerifyOptions& options) {
  return [=](Job& job, const Model& model) { static_cast<void>(verify(job, model, options)); };
}

/// By the command line without its file.
std::map<std::string, Work> works() {
  const auto of = [](auto function) -> Work {
    return [=](Job& job, const Model& model) { static_cast<void>(function(job, model)); };
  };
  return {
      {"check", checking({})},
      {"check --keep-going", checking({.keeps_going = true})},
      {"check --stats", checking({.gathers_statistics = true})},
      {"check --preemptions 0", checking({.preemptions = 0})},
      {"check --random", checking({.random_seed = 0})},
      {"check --domain interval", checking({.domain = Domain::Interval})},
      {"outcomes", of([](Job& job, const Model& model) { return list_outcomes(job, model); })},
      {"serial", of(check_serializability)},
      {"abstract", of(check_abstraction)},
      {"isolation", of(compare_isolation)},
      {"isolation --each", of([](Job& job, const Model& model) { return weakest_assignments(job, model); })},
      {"traces --limit 1000000",
       of([](Job& job, const Model& model) { return list_traces(job, model, {.limit = 1'000'000}); })},
      {"granularity", of([](Job& job, const Model& model) { return compare_granularities(job, model); })},
      {"fix", of([](Job& job, const Model& model) { return repair(job, model); })},
      {"replay before.json", of([](Job& job, const Model& model) {
         return replay(job, model, read_saved_result(job, "before.json"));
       })},
      {"graph --max-states 10000000", of(draw_graph)},
      {"ir", of([](Job& /*job*/, const Model& model) { return model.ir_text(); })}};
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): an exception should end it
int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() < 2) return 2;
  std::string line = words[0];
  for (const std::string& word : std::span(words).subspan(2)) line += ' ' + word;
  Job job({.jobs = 1, .max_states = 10'000'000});
  if (words[0] == "history") {
    const auto type = std::ranges::find(history::type_names, words.back()) - history::type_names.begin();
    static_cast<void>(
        check_histories(job, std::span(words).subspan(1, 1), {{static_cast<history::Type>(type)}}));
  } else if (const std::map all = works(); all.contains(line)) {
    all.at(line)(job, Model(job.read(words[1])));
  } else {
    return 2;
  }
  std::cout << job.elapsed() << '\n';
}
