#include "checker/analysis/liveness/temporal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <memory_resource>
#include <set>
#include <stdexcept>

#include "checker/analysis/liveness/brief.hpp"
#include "checker/analysis/liveness/fair_components.hpp"
#include "checker/analysis/liveness/lasso.hpp"
#include "checker/analysis/liveness/unroll.hpp"
#include "checker/result/wording.hpp"
#include "checker/story/explain.hpp"

namespace heddle::liveness {
namespace {

using ir::Connective;
using ir::Fairness;

/// A property, or one member of a family.
struct Claim {
  const ir::TemporalProperty* property = nullptr;
  Word member = 0;
  std::vector<Index> atoms;
  std::size_t first_bit = 0;
};

/// With `symmetry`, the first member of a family over symmetric ids stands for all.
std::vector<Claim> claims_of(const ir::Program& program, bool uses_symmetry) {
  std::vector<Claim> claims;
  std::size_t bits = 0;
  for (const ir::TemporalProperty& property : program.temporal_properties) {
    const bool are_alike = uses_symmetry && property.axis.type.kind == ir::TypeKind::Symmetric;
    for (Word member = 0; member < (are_alike ? 1 : property.family_size.value_or(1)); ++member) {
      claims.push_back({&property, member, atoms_of(property.formula), bits});
      bits += claims.back().atoms.size();
    }
  }
  return claims;
}

class ClaimChecker final : public TemporalChecker {
 public:
  explicit ClaimChecker(const Inquiry& inquiry)
      : inquiry_(inquiry),
        fairness_(inquiry.program.semantics.fairness),
        claims_(claims_of(inquiry.program, inquiry.reductions.symmetry)),
        team_(inquiry.search.jobs) {}

  [[nodiscard]] GraphQuestion question() override {
    GraphQuestion question{.is_settled = [this](const Graph& graph) {
      use(graph);
      return graph.first_faulty() || first_to_fail(claims_, fairness_) != nullptr;
    }};
    for (const Claim& claim : claims_) {
      for (const Index function : claim.atoms) question.atoms.push_back({function, claim.member});
    }
    return question;
  }

  void conclude(System& system, const Exploration& found, bool may_be_vacuous, Result& result) override {
    use(*found.graph);
    if (const std::optional faulty = graph_->first_faulty()) {
      result.violation = untold_fault(system, found.state_with_faulty_atom);
      static_cast<void>(until_stopped([&] { result.violation = tell_fault(system, *faulty); }));
    } else if (const Claim* const failed = first_to_fail(claims_, fairness_)) {
      report_failure(system, *failed, !found.settled_early, result);
    } else if (may_be_vacuous && !has_fair_run(Product(*graph_), Fairness::Weak)) {
      result.violation = {.kind = Kind::Vacuous,
                          .subject = "vacuous",
                          .message =
                              "every fair execution is cut by an `assume` or an empty `choose`, so "
                              "nothing is checked to its end"};
    } else {
      report_success(may_be_vacuous, result);
    }
  }

 private:
  void use(const Graph& graph) {
    graph_ = &graph;
    // Atoms that are true in the same states are as one.
    const std::size_t count = claims_.empty() ? 0 : claims_.back().first_bit + claims_.back().atoms.size();
    std::vector<std::vector<Word>> columns(count, std::vector<Word>(graph.valuations.size() / 32 + 1));
    for (Word valuation = 1; valuation <= graph.valuations.size(); ++valuation) {
      for (std::size_t first = 0; Word bits : graph.valuations[valuation]) {
        for (; bits != 0; bits &= bits - 1)
          columns[first + static_cast<std::size_t>(std::countr_zero(bits))][valuation / 32] |=
              Word{1} << (valuation % 32);
        first += 32;
      }
    }
    VectorSet distinct;
    meanings_.clear();
    for (const std::vector<Word>& column : columns) meanings_.push_back(distinct.intern(column));
  }

  /// Of the members of a family that say the same of this graph, the first.
  [[nodiscard]] std::vector<const Claim*> distinct(std::span<const Claim> claims) const {
    std::set<std::pair<const ir::TemporalProperty*, std::vector<Word>>> seen;
    std::vector<const Claim*> kept;
    for (const Claim& claim : claims) {
      const Words meanings = Words(meanings_).subspan(claim.first_bit, claim.atoms.size());
      if (seen.emplace(claim.property, std::vector(meanings.begin(), meanings.end())).second)
        kept.push_back(&claim);
    }
    return kept;
  }

  [[nodiscard]] Product where(const Claim& claim, const ir::Formula& formula) const {
    return {*graph_, formula, claim.atoms, claim.first_bit, inquiry_.watch};
  }
  [[nodiscard]] Product failures_of(const Claim& claim) const {
    Product failures = where(claim, applied(Connective::Not, claim.property->formula));
    failures.spares_endings = claim.property->spares_endings;
    return failures;
  }
  [[nodiscard]] bool has_fair_run(Product product, Fairness fairness) const {
    return FairComponents(product, fairness, FairComponents::Wanted::First, inquiry_.watch).any();
  }

  /// The nodes that a fair execution can come back to for ever, if they are few.
  [[nodiscard]] std::optional<std::vector<bool>> few_recurrent_nodes(Fairness fairness) const {
    Product all_runs(*graph_);
    const FairComponents components(all_runs, fairness, FairComponents::Wanted::All, inquiry_.watch);
    std::vector<bool> nodes(graph_->size());
    std::size_t count = 0;
    for (Node node = 0; node < nodes.size(); ++node)
      count += (nodes[node] = components.of({node}) != 0) ? 1 : 0;
    return count <= nodes.size() / 4 ? std::optional(std::move(nodes)) : std::nullopt;
  }

  /// A counterexample ends among the recurrent nodes, so a look at those alone can rule one out.
  [[nodiscard]] bool fails(const Claim& claim, Fairness fairness,
                           const std::optional<std::vector<bool>>& recurrent) const {
    Product failures = failures_of(claim);
    if (recurrent && failures.automaton().known_states() != 0 &&
        !FairComponents(failures, fairness, *recurrent, inquiry_.watch).any())
      return false;
    return has_fair_run(std::move(failures), fairness);
  }

  [[nodiscard]] std::span<const Claim> members_of(const ir::TemporalProperty& property) const {
    return {std::ranges::find(claims_, &property, &Claim::property),
            static_cast<std::size_t>(std::ranges::count(claims_, &property, &Claim::property))};
  }

  const Claim* first_to_fail(std::span<const Claim> all, Fairness fairness) {
    const std::vector<const Claim*> claims = distinct(all);
    constexpr std::size_t states_worth_sharing = 4096;
    std::atomic<std::size_t> first = claims.size();
    const bool shares = claims.size() > 1 && graph_->size() > states_worth_sharing;
    const std::optional recurrent = claims.size() > 2 ? few_recurrent_nodes(fairness) : std::nullopt;
    team_.run(claims.size(), shares, [&](std::size_t /*worker*/, std::size_t index) {
      if (index > first || !fails(*claims[index], fairness, recurrent)) return;
      std::size_t known = first;
      while (index < known && !first.compare_exchange_weak(known, index)) {
      }
    });
    return first == claims.size() ? nullptr : claims[first];
  }

  void aim(Lasso& lasso, const Claim& claim) const {
    lasso.property = name_of(*claim.property, inquiry_.source);
    lasso.member = claim.property->family_size ? std::optional(claim.member) : std::nullopt;
  }

  /// The verdict and the place, which stand even if a limit ends the work on the story.
  Violation untold_fault(System& system, State state) {
    const Reprieve reprieve(inquiry_.watch);
    Machine machine(system);
    std::pmr::monotonic_buffer_resource memory;
    for (const Atom atom : question().atoms) {
      const Words arguments(&atom.argument, inquiry_.program.functions[atom.function].parameters);
      static_cast<void>(machine.evaluate(state, atom.function, arguments, memory));
      if (const std::optional<Fault>& fault = machine.fault())
        return untold_violation(fault->kind(), fault->site->instruction->place, subject_of(fault->kind()));
    }
    throw std::logic_error("an atom's fault is gone");
  }

  Violation tell_fault(System& system, Node node) {
    const Reprieve reprieve(inquiry_.watch);
    Simulator simulator(inquiry_.program, inquiry_.watch);
    Lasso lasso;
    unroll(system, *graph_, {graph_->way_to(node)}, simulator, lasso);
    for (const Claim& claim : claims_) {
      aim(lasso, claim);
      const std::optional violation = replay_lasso(simulator, inquiry_.source, lasso);
      if (violation && violation->kind != Kind::Liveness) return *violation;
    }
    throw std::logic_error("an atom does not fail when it is replayed without reduction");
  }

  /// The verdict stands even if a limit ends the work on its story.
  void report_failure(System& system, const Claim& claim, bool graph_is_whole, Result& result) {
    Lasso lasso;
    aim(lasso, claim);
    Violation& violation = result.violation.emplace(
        untold_violation(Kind::Liveness, claim.property->place, title_of(lasso, *claim.property)));
    static_cast<void>(until_stopped([&] {
      const Reprieve reprieve(inquiry_.watch);
      Simulator simulator(inquiry_.program, inquiry_.watch);
      unroll(system, *graph_, find_circuit(failures_of(claim), fairness_, inquiry_.watch), simulator, lasso);
      violation = tell_briefly(simulator, inquiry_.source, claim.property->formula, lasso);
      if (graph_is_whole) suggest_fairness(*claim.property, violation.explanation);
    }));
  }

  void suggest_fairness(const ir::TemporalProperty& property, std::vector<std::string>& explanation) {
    if (fairness_ == Fairness::Weak && first_to_fail(members_of(property), Fairness::Strong) == nullptr) {
      explanation.push_back(fmt::format("`{}` holds under strong fairness (--fairness strong)",
                                        name_of(property, inquiry_.source)));
    }
  }

  void report_success(bool may_be_vacuous, Result& result) {
    for (const ir::TemporalProperty& property : inquiry_.program.temporal_properties) {
      const std::string name = name_of(property, inquiry_.source);
      if (property.family_size == 0) {
        result.notes.push_back(fmt::format("ltl `{}` has no members", name));
        continue;
      }
      if (!property.title.empty()) {
        result.holds.push_back(fmt::format("{}, under {}", property.title, title_of(fairness_)));
        continue;
      }
      result.holds.push_back(fmt::format("ltl `{}{}`, under {}", name,
                                         property.family_size
                                             ? fmt::format("[{}..{}]", property.axis.name_at(0),
                                                           property.axis.name_at(*property.family_size - 1))
                                             : "",
                                         title_of(fairness_)));
      note_idle_premises(property, property.formula, true, result.notes);
    }
    if (may_be_vacuous && fairness_ == Fairness::Strong && !claims_.empty() &&
        !has_fair_run(Product(*graph_), fairness_)) {
      result.notes.emplace_back("every strongly fair execution is cut, so any `ltl` property would hold");
    }
  }

  /// Points out each `leadsto` and `->` whose left side never holds. Outside all temporal operators, only
  /// the start of an execution counts.
  void note_idle_premises(const ir::TemporalProperty& property, const ir::Formula& formula, bool at_start,
                          std::vector<std::string>& notes) const {
    const Connective op = formula.connective;
    at_start = at_start && op != Connective::Always && op != Connective::Eventually &&
               op != Connective::Until && op != Connective::LeadsTo;
    if (op == Connective::LeadsTo || op == Connective::Implies ||
        (op == Connective::Atom && !formula.operands.empty())) {
      const ir::Formula& premise = formula.operands.front();
      std::vector<std::string> idle;
      for (const Claim& claim : members_of(property)) {
        if (!can_hold(claim, premise, at_start)) idle.push_back(property.axis.name_at(claim.member));
      }
      const bool is_all = idle.size() == members_of(property).size();
      if (!idle.empty()) {
        notes.push_back(fmt::format(
            "in ltl `{}`, `{}` {}{}, so what follows it is not tested", name_of(property, inquiry_.source),
            on_one_line(inquiry_.source.slice(premise.place)),
            at_start ? "is false at the start" : "never holds", is_all ? "" : " for " + listed(idle)));
      }
      if (is_all) return;
    }
    for (const ir::Formula& operand : formula.operands)
      note_idle_premises(property, operand, at_start, notes);
  }

  [[nodiscard]] bool can_hold(const Claim& claim, const ir::Formula& premise, bool at_start) const {
    if (premise.connective != Connective::Atom)
      return has_fair_run(where(claim, at_start ? premise : applied(Connective::Eventually, premise)),
                          fairness_);
    const std::size_t bit =
        claim.first_bit +
        static_cast<std::size_t>(std::ranges::find(claim.atoms, premise.function) - claim.atoms.begin());
    if (at_start)
      return std::ranges::any_of(graph_->starts(),
                                 [&](Node node) { return graph_->is_true(graph_->valuation(node), bit); });
    for (Word valuation = 1; valuation <= graph_->valuations.size(); ++valuation) {
      if (graph_->is_true(valuation, bit)) return true;
    }
    return false;
  }

  const Inquiry& inquiry_;
  const Fairness fairness_;
  const std::vector<Claim> claims_;
  Team team_;
  const Graph* graph_ = nullptr;
  std::vector<Word> meanings_;  ///< By the bit of an atom: equal for those that are true in the same states.
};

}  // namespace

std::unique_ptr<TemporalChecker> temporal_checker_of(const Inquiry& inquiry) {
  return std::make_unique<ClaimChecker>(inquiry);
}

}  // namespace heddle::liveness
