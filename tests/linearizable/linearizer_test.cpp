#include "checker/semantics/linearizability/linearizer.hpp"

#include <doctest/doctest.h>

#include <deque>
#include <map>

#include "checker/semantics/semantics.hpp"
#include "frontend/driver/compile.hpp"
#include "tests/support/grammar.hpp"
#include "tests/support/run.hpp"

namespace heddle::test {
namespace {

/// A counter whose `add` may fail, and whose `drain` waits until there is something to take.
constexpr const char* counter_model = R"(
int add(int v) { return 0; } int drain() { return 0; } int get() { return 0; }
linearizable {
  int n = 1;
  int add(int v) { if (choose(bool)) return 0; n = (n + v) % 4; return 1; }
  int drain() { await(n > 0); int old = n; n = 0; return old; }
  int get() { return n; }
}
thread T { })";

struct PendingCall {
  Index operation = 0;
  Word argument = 0;

  friend auto operator<=>(const PendingCall&, const PendingCall&) = default;
};

/// The definition: it keeps every explanation, and lets each operation take effect at every instant.
class EveryExplanation {
 public:
  void call(Word token, PendingCall pending) {
    pending_[token] = pending;
    for (std::deque open(all_.begin(), all_.end()); !open.empty(); open.pop_front()) {
      for (const auto& [other, call] : pending_) {
        if (open.front().second.contains(other)) continue;
        for (const auto& [result, count] : effects(open.front().first, call)) {
          Explanation next{count, open.front().second};
          next.second[other] = result;
          if (all_.insert(next).second) open.push_back(next);
        }
      }
    }
  }

  [[nodiscard]] std::set<Word> results(Word token) const {
    std::set<Word> found;
    for (const auto& [count, results] : all_) {
      if (results.contains(token)) found.insert(results.at(token));
    }
    return found;
  }

  void answer(Word token, Word result) {
    pending_.erase(token);
    for (Explanation explanation : std::exchange(all_, {})) {
      const auto own = explanation.second.extract(token);
      if (!own.empty() && own.mapped() == result) all_.insert(explanation);
    }
  }

  [[nodiscard]] const std::map<Word, PendingCall>& pending() const { return pending_; }
  friend auto operator<=>(const EveryExplanation&, const EveryExplanation&) = default;

 private:
  /// The count, and by token the results so far.
  using Explanation = std::pair<Word, std::map<Word, Word>>;

  /// Each is a result and a count.
  static std::vector<std::pair<Word, Word>> effects(Word count, PendingCall call) {
    if (call.operation == 0) return {{0, count}, {1, (count + call.argument) % 4}};
    if (call.operation == 2) return {{count, count}};
    if (count == 0) return {};
    return {{count, 0}};
  }

  std::map<Word, PendingCall> pending_;
  std::set<Explanation> all_{{1, {}}};
};

TEST_CASE("a history allows just what its explanations do, and equal explanations make equal histories") {
  const ir::Program program = compile(Source("counter.hed", counter_model), {});
  Watch watch;
  System system = system_of(program, {}, watch);
  linearizability::Histories histories(program);
  linearizability::Linearizer linearizer(system, histories);
  std::map<EveryExplanation, Word> ids;
  std::size_t met_again = 0;
  for (std::uint64_t seed = first_seed(); seed < first_seed() + seeds(300); ++seed) {
    CAPTURE(seed);
    generator::Dice dice(seed);
    EveryExplanation plain;
    Word history = 0;
    for (int event = 0; event < 20; ++event) {
      if (dice.below(4) >= plain.pending().size()) {
        const auto operation = static_cast<Index>(dice.below(3));
        const std::vector<Word> arguments(operation == 0 ? 1 : 0, static_cast<Word>(1 + dice.below(2)));
        const auto called = linearizer.call(history, por::RoleId(dice.below(2)), operation, arguments);
        REQUIRE_FALSE(plain.pending().contains(called.token));
        plain.call(called.token, {operation, arguments.empty() ? 0 : arguments.front()});
        history = called.history;
      } else {
        const Word token =
            std::next(plain.pending().begin(), static_cast<int>(dice.below(plain.pending().size())))->first;
        const std::set<Word> results = plain.results(token);
        REQUIRE(linearizer.possible_results(history, token) == results);
        const auto result = static_cast<Word>(dice.below(4));
        const std::optional after = linearizer.answer(history, token, result);
        REQUIRE(after.has_value() == results.contains(result));
        if (!after) continue;
        plain.answer(token, result);
        history = *after;
      }
      const auto [entry, is_new] = ids.try_emplace(plain, history);
      REQUIRE(entry->second == history);
      met_again += is_new ? 0 : 1;
    }
  }
  CHECK(met_again > 0);
}

}  // namespace
}  // namespace heddle::test
