// Threads move a token about a small random map. Trying every set of places tells where a fair execution
// can stay, with no automaton and no search for components.

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "tests/support/run.hpp"

namespace heddle::test {
namespace {

/// A set of places, as bits.
using Places = unsigned;
constexpr unsigned place_count = 5;
constexpr unsigned walker_count = 3;
constexpr Places everywhere = (1U << place_count) - 1;

bool has(Places places, unsigned place) { return (places >> place & 1U) != 0; }

class Map {
 public:
  // Each place has a way out, so some walker can always move.
  explicit Map(std::mt19937_64& random) {
    const auto below = [&](unsigned bound) { return static_cast<unsigned>(random() % bound); };
    for (unsigned from = 0; from < place_count; ++from)
      roads_.push_back({below(walker_count), from, (from + 1 + below(place_count - 1)) % place_count});
    for (unsigned more = 2 + below(6); more > 0; --more)
      roads_.push_back({below(walker_count), below(place_count), below(place_count)});
  }

  /// With `spawns`, each move is made by a new thread, so the running ones keep changing their order.
  [[nodiscard]] std::string model(bool spawns) const {
    std::string roads = "false";
    for (const Road& road : roads_)
      roads += fmt::format(" || (who == {} && at == {} && to == {})", road.walker, road.from, road.to);
    return fmt::format(
        "int at;\n"
        "void walk(int who) {{ atomic {{ int to = choose(0..{}); await({}); at = to; }} }}\n"
        "thread Walker[i : {}] {{ while (true) {{ {} }} }}\n",
        place_count - 1, roads, walker_count, spawns ? "thread t = spawn walk(i); join(t);" : "walk(i);");
  }

  /// Those that some road or roads lead to, without leaving `within`.
  [[nodiscard]] Places beyond(Places from, Places within) const {
    Places reached = 0;
    for (unsigned round = 0; round < place_count; ++round) {
      for (const Road& road : roads_) {
        if (has((from | reached) & within, road.from)) reached |= (1U << road.to) & within;
      }
    }
    return reached;
  }

  /// Whether the token can come to a place from which some walker never moves again.
  [[nodiscard]] bool can_strand_walker() const {
    const Places reachable = 1U | beyond(1, everywhere);
    for (unsigned walker = 0; walker < walker_count; ++walker) {
      Places starts = 0;
      for (const Road& road : roads_) starts |= road.walker == walker ? 1U << road.from : 0;
      for (unsigned place = 0; place < place_count; ++place) {
        if (has(reachable, place) && ((1U << place | beyond(1U << place, everywhere)) & starts) == 0)
          return true;
      }
    }
    return false;
  }

  /// Whether a fair execution can stay within some places, and come to one of `often` again and again.
  [[nodiscard]] bool can_stay(Places within, Places often, const std::string& fairness) const {
    for (Places set = 1; set <= everywhere; ++set) {
      if ((set & ~within) == 0 && (set & often) != 0 && is_cycle(set) && is_fair(set, fairness)) return true;
    }
    return false;
  }

 private:
  struct Road {
    unsigned walker;
    unsigned from;
    unsigned to;
  };

  [[nodiscard]] bool is_cycle(Places set) const {
    for (unsigned place = 0; place < place_count; ++place) {
      if (has(set, place) && beyond(1U << place, set) != set) return false;
    }
    return true;
  }

  [[nodiscard]] bool is_fair(Places set, const std::string& fairness) const {
    for (unsigned walker = 0; walker < walker_count; ++walker) {
      Places enabled = 0;
      bool moves = false;
      for (const Road& road : roads_) {
        if (road.walker != walker || !has(set, road.from)) continue;
        enabled |= 1U << road.from;
        moves = moves || has(set, road.to);
      }
      if (!moves && ((fairness == "weak" && enabled == set) || (fairness == "strong" && enabled != 0)))
        return false;
    }
    return true;
  }

  std::vector<Road> roads_;
};

TEST_CASE("each fairness counts just the executions that its definition does") {
  int told_apart = 0;
  for (std::uint64_t seed = 0; seed < seeds(120); ++seed) {
    std::mt19937_64 random(seed);
    Map map(random);
    for (; map.can_strand_walker(); map = Map(random))
      CHECK(answer(run_on(map.model(seed % 3 == 0), {"check", "--jobs", "1"})) == "deadlock");
    const auto p = static_cast<Places>(random() % everywhere);
    const auto q = static_cast<Places>(1U << random() % place_count);
    const Places reachable = 1U | map.beyond(1, everywhere);
    const Places waiting = (reachable & p & ~q) | map.beyond(reachable & p, ~q);
    struct Question {
      const char* formula;
      Places within;
      Places often;
    };
    const std::vector<Question> questions{
        {"always eventually in({1})", reachable & ~q, everywhere},
        {"eventually always !in({1})", reachable, q},
        {"in({0}) leadsto in({1})", waiting, everywhere},
        {"always eventually in({0}) -> always eventually in({1})", reachable & ~q, p}};
    const Question& question = questions[seed % questions.size()];
    const std::string model =
        fmt::format("{}bool in(int set) {{ return (set >> at & 1) != 0; }}\nltl f: {};\n",
                    map.model(seed % 3 == 0), fmt::format(fmt::runtime(question.formula), p, q));
    for (const std::string fairness : {"none", "weak", "strong"}) {
      INFO("seed ", seed, ", ", fairness, "\n", model);
      CHECK(answer(run_on(model, {"check", "--jobs", "1", "--fairness", fairness})) ==
            (map.can_stay(question.within, question.often, fairness) ? "liveness" : "verified"));
    }
    told_apart += static_cast<int>(map.can_stay(question.within, question.often, "weak") !=
                                   map.can_stay(question.within, question.often, "strong"));
  }
  CHECK(told_apart > 0);
}

}  // namespace
}  // namespace heddle::test
