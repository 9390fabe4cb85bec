// `fix --all` against a search of all sets of sections, which writes each out as text and runs `check` on it.

#include <doctest/doctest.h>

#include <algorithm>
#include <set>

#include "tests/synthesis/support.hpp"

namespace heddle::test {
namespace {

using Lines = std::pair<int, int>;
using Solution = std::set<Lines>;

/// A statement on lines of its own. Locals are declared apart, so any section is plain `atomic { }`.
struct Statement {
  Lines lines;
  std::vector<Statement> body;
};

class SmallModel {
 public:
  explicit SmallModel(std::uint64_t seed) : dice_(seed) {
    lines_.push_back(dice_.one_of(
        {"", "option races = ignore;", "option races = ignore; option granularity = statement;"}));
    lines_.push_back(dice_.one_of({"", "volatile "}) + "int x; volatile int y; semaphore s = 0; mutex m;");
    has_function_ = dice_.below(4) == 0;
    if (has_function_) add_body("void f() { int r;", 2, false);
    const int first = has_function_ ? 2 : 3;
    add_body(dice_.one_of({"thread A { int r;", "thread A { int r;", "thread A[2] { int r;"}), first,
             has_function_);
    add_body(dice_.one_of({"thread B { int r;", "thread B { int r;", "daemon thread B { int r;"}),
             2 + dice_.below(first - 1), has_function_);
    lines_.push_back(
        dice_.one_of({"", "", "invariant x != y + 1;", "invariant x + y != 1;", "final x != 1;",
                      "final x == y;", "final y != 1;", "sometimes x == 1;", "ltl eventually x == 1;",
                      "ltl always x != 1;", "ltl eventually always x == y;", "ltl x == 1 leadsto y == 1;"}));
  }

  [[nodiscard]] std::string text(const Solution& sections = {}) const {
    std::vector<std::string> lines = lines_;
    for (const auto& [from, to] : sections) {
      lines[static_cast<std::size_t>(from - 1)].insert(0, "atomic { ");
      lines[static_cast<std::size_t>(to - 1)] += " }";
    }
    return fmt::format("{}\n", fmt::join(lines, "\n"));
  }

  [[nodiscard]] std::vector<Solution> all_sets() const {
    std::vector<Solution> sets{{}};
    for (const std::vector<Statement>& body : bodies_) sets = product(sets, sets_of(body));
    return sets;
  }

 private:
  static std::vector<Solution> product(const std::vector<Solution>& firsts,
                                       const std::vector<Solution>& seconds) {
    std::vector<Solution> sets;
    for (const Solution& first : firsts) {
      for (const Solution& second : seconds) sets.emplace_back(first).insert(second.begin(), second.end());
    }
    return sets;
  }

  static std::vector<Solution> sets_of(std::span<const Statement> row) {
    if (row.empty()) return {{}};
    std::vector<Solution> sets = product(sets_of(row.front().body), sets_of(row.subspan(1)));
    for (std::size_t last = 0; last < row.size(); ++last) {
      const Solution section{{row.front().lines.first, row[last].lines.second}};
      for (Solution& set : product({section}, sets_of(row.subspan(last + 1)))) sets.push_back(std::move(set));
    }
    return sets;
  }

  int add_line(std::string line) {
    lines_.push_back(std::move(line));
    return static_cast<int>(lines_.size());
  }

  Statement simple(bool calls) {
    const std::vector<std::string> common{"x++;",   "y++;",   "x--;",   "r = x;", "x = r + 1;",
                                          "y = x;", "x = 1;", "y = 1;", "x = 0;"};
    const std::vector<std::string> rare{"assert(x != 1);", "assert(x == y);",   "assert(r == x);",
                                        "await(y > 0);",   "await(x == r);",    "up(s);",
                                        "down(s);",        "r = choose(0..1);", "assume(y == 0);",
                                        "lock(m);",        "await(r == 0);"};
    const int line =
        add_line(calls && dice_.below(3) == 0 ? "f();" : dice_.one_of(dice_.below(3) == 0 ? rare : common));
    return {{line, line}};
  }

  void add_body(std::string head, int size, bool calls) {
    add_line(std::move(head));
    std::vector<Statement>& body = bodies_.emplace_back();
    for (int i = 0; i < size; ++i) {
      if (i + 1 == size || dice_.below(4) != 0) {
        body.push_back(simple(calls));
        continue;
      }
      ++i;
      const std::string header =
          dice_.one_of({"if (x == 0) {", "if (y > 0) {", "for (i : 2) {", "with m {", "while (y == 0) {"});
      const int from = add_line(header);
      Statement inner = simple(calls);
      // An endless loop must have finitely many states.
      if (header.starts_with("while")) lines_.back() = dice_.one_of({"r = x;", "x = 1;", "x = 1 - x;"});
      body.push_back({{from, add_line("}")}, {inner}});
    }
    add_line("}");
  }

  Dice dice_;
  bool has_function_ = false;
  std::vector<std::string> lines_;
  std::vector<std::vector<Statement>> bodies_;
};

bool lies_within(const Solution& inner, const Solution& outer) {
  return std::ranges::all_of(inner, [&](Lines section) {
    return std::ranges::any_of(
        outer, [&](Lines other) { return other.first <= section.first && section.second <= other.second; });
  });
}

/// Nothing if some set cannot be decided.
std::optional<std::set<Solution>> by_brute_force(const SmallModel& model) {
  std::set<Solution> minimal;
  for (const Solution& set : model.all_sets()) {
    if (std::ranges::any_of(minimal, [&](const Solution& other) { return lies_within(other, set); }))
      continue;
    const Verdict verdict = run_on(model.text(set), {"check", "--jobs", "1", "--max-states", "3000"}).verdict;
    REQUIRE(verdict != Verdict::Error);
    if (verdict == Verdict::Incomplete) return std::nullopt;
    if (verdict != Verdict::Verified) continue;
    std::erase_if(minimal, [&](const Solution& other) { return lies_within(set, other); });
    minimal.insert(set);
  }
  return minimal;
}

std::set<Solution> solutions_in(const Report& report) {
  std::set<Solution> solutions;
  for (const Json& listed : report.json.at("solutions")) {
    Solution solution;
    for (const Json& section : listed) solution.emplace(section.at("from"), section.at("to"));
    CHECK(solutions.insert(solution).second);
  }
  return solutions;
}

TEST_CASE("fix --all lists exactly the minimal solutions, and -o writes one that verifies") {
  const Scratch scratch;
  std::size_t repaired = 0;
  std::size_t unfixable = 0;
  for (std::uint64_t seed = first_seed(); seed < first_seed() + seeds(150); ++seed) {
    const SmallModel model(seed);
    INFO("seed ", seed, "\n", model.text());
    const Report report =
        run_on(model.text(), {"fix", "--all", "--jobs", "1", "--force", "-o", scratch.path("fixed.hed")});
    INFO(report.text);
    // Most models have no repair, and for those brute force is at its slowest.
    if (report.verdict == Verdict::Violated && seed % 8 != 0) continue;
    const std::optional wanted = by_brute_force(model);
    if (!wanted) continue;
    REQUIRE(report.verdict == (wanted->empty() ? Verdict::Violated : Verdict::Verified));
    CHECK((solutions_in(report) == *wanted));
    unfixable += wanted->empty() ? 1 : 0;
    if (wanted->empty()) continue;
    repaired += wanted->begin()->empty() ? 0 : 1;
    CHECK(answer(run({"check", scratch.path("fixed.hed"), "--reduce", "none", "--jobs", "1"})) == "verified");
    const Json& repairs = report.json.at("repairs");
    for (const Json& repair : repairs) CHECK(repairs.front().at("statements") <= repair.at("statements"));
  }
  CHECK(repaired >= 5);
  CHECK(unfixable >= 5);
}

}  // namespace
}  // namespace heddle::test
