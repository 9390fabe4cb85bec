#include "checker/liveness/check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <stdexcept>

#include "checker/liveness/brief.hpp"
#include "checker/liveness/components.hpp"
#include "checker/liveness/lasso.hpp"
#include "checker/liveness/survey.hpp"
#include "checker/liveness/unroll.hpp"
#include "checker/result/wording.hpp"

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

std::vector<Claim> claims_of(const ir::Program& program) {
  std::vector<Claim> claims;
  std::size_t bits = 0;
  for (const ir::TemporalProperty& property : program.temporal_properties) {
    for (Word member = 0; member < property.family_size.value_or(1); ++member) {
      claims.push_back({&property, member, atoms_of(property.formula), bits});
      bits += claims.back().atoms.size();
    }
  }
  return claims;
}

/// The other properties are known to hold, and what they read need not stay visible.
ir::Program without_safety(ir::Program program) {
  program.properties.clear();
  return program;
}

Setup setup_of(const Inquiry& inquiry, bool minds_fairness) {
  Setup setup{inquiry.reductions, {.enabledness = minds_fairness}};
  // Fairness is owed to each thread, and symmetry forgets which is which.
  if (minds_fairness) setup.reductions.symmetry = false;
  for (const ir::TemporalProperty& property : inquiry.program.temporal_properties)
    std::ranges::copy(atoms_of(property.formula), std::back_inserter(setup.observers.functions));
  return setup;
}

class Judge {
 public:
  Judge(const Inquiry& inquiry, bool may_be_vacuous)
      : inquiry_(inquiry),
        fairness_(inquiry.program.semantics.fairness),
        may_be_vacuous_(may_be_vacuous),
        claims_(claims_of(inquiry.program)),
        program_(without_safety(inquiry.program)),
        system_(program_, setup_of(inquiry, fairness_ != Fairness::None || may_be_vacuous), inquiry.watch),
        team_(inquiry.search.jobs) {}

  void run(Result& result, Effort& effort) {
    std::vector<Atom> atoms;
    for (const Claim& claim : claims_) {
      for (const Index function : claim.atoms) atoms.push_back({function, claim.member});
    }
    survey(system_, atoms, team_, graph_, effort);
    if (graph_.faulty) {
      result.violation = tell_fault(*graph_.faulty);
    } else if (const Claim* const failed = first_to_fail(claims_, fairness_)) {
      result.violation = tell_failure(*failed);
      // The verdict stands even if a limit ends this.
      static_cast<void>(
          until_stopped([&] { suggest_fairness(*failed->property, result.violation->explanation); }));
    } else if (may_be_vacuous_ && !has_fair_run(Product(graph_), Fairness::Weak)) {
      result.violation = {.kind = Kind::Vacuous,
                          .subject = "vacuous",
                          .message =
                              "every fair execution is cut by an `assume` or an empty `choose`, so "
                              "nothing is checked to its end"};
    } else {
      report_success(result);
    }
  }

 private:
  [[nodiscard]] Product where(const Claim& claim, const ir::Formula& formula) const {
    return {graph_, formula, claim.atoms, claim.first_bit, inquiry_.watch};
  }
  [[nodiscard]] Product failures_of(const Claim& claim) const {
    return where(claim, applied(Connective::Not, claim.property->formula));
  }
  [[nodiscard]] bool has_fair_run(const Product& product, Fairness fairness) const {
    return Components(product, fairness, Components::Wanted::First, inquiry_.watch).any_fair();
  }
  [[nodiscard]] std::span<const Claim> members_of(const ir::TemporalProperty& property) const {
    return {std::ranges::find(claims_, &property, &Claim::property), property.family_size.value_or(1)};
  }

  const Claim* first_to_fail(std::span<const Claim> claims, Fairness fairness) {
    constexpr std::size_t states_worth_sharing = 4096;
    std::atomic<std::size_t> first = claims.size();
    const bool shares = claims.size() > 1 && graph_.size() > states_worth_sharing;
    team_.run(claims.size(), shares, [&](std::size_t /*worker*/, std::size_t index) {
      if (index > first || !has_fair_run(failures_of(claims[index]), fairness)) return;
      std::size_t known = first;
      while (index < known && !first.compare_exchange_weak(known, index)) {
      }
    });
    return first == claims.size() ? nullptr : &claims[first];
  }

  void aim(Lasso& lasso, const Claim& claim) const {
    lasso.property = name_of(*claim.property, inquiry_.source);
    lasso.member = claim.property->family_size ? std::optional(claim.member) : std::nullopt;
  }

  Violation tell_fault(Node node) {
    Simulator simulator(inquiry_.program, inquiry_.watch);
    Lasso lasso;
    unroll(system_, {graph_.way_to(node)}, simulator, lasso);
    for (const Claim& claim : claims_) {
      aim(lasso, claim);
      const std::optional violation = replay_lasso(simulator, inquiry_.source, lasso);
      if (violation && violation->kind != Kind::Liveness) return *violation;
    }
    throw std::logic_error("an atom does not fail when it is replayed without reduction");
  }

  Violation tell_failure(const Claim& claim) {
    Simulator simulator(inquiry_.program, inquiry_.watch);
    Lasso found;
    aim(found, claim);
    unroll(system_, find_circuit(failures_of(claim), fairness_, inquiry_.watch), simulator, found);
    return tell_briefly(simulator, inquiry_.source, claim.property->formula, found);
  }

  void suggest_fairness(const ir::TemporalProperty& property, std::vector<std::string>& explanation) {
    if (fairness_ == Fairness::Weak && first_to_fail(members_of(property), Fairness::Strong) == nullptr) {
      explanation.push_back(fmt::format("`{}` holds under strong fairness (--fairness strong)",
                                        name_of(property, inquiry_.source)));
    }
  }

  void report_success(Result& result) {
    for (const ir::TemporalProperty& property : inquiry_.program.temporal_properties) {
      const std::string name = name_of(property, inquiry_.source);
      if (property.family_size == 0) {
        result.notes.push_back(fmt::format("ltl `{}` has no members", name));
        continue;
      }
      result.holds.push_back(
          fmt::format("ltl `{}{}`, under {}", name,
                      property.family_size ? fmt::format("[0..{}]", *property.family_size - 1) : "",
                      title_of(fairness_)));
      note_idle_premises(property, property.formula, true, result.notes);
    }
    if (may_be_vacuous_ && fairness_ == Fairness::Strong && !claims_.empty() &&
        !has_fair_run(Product(graph_), fairness_)) {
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
        if (!can_hold(claim, premise, at_start)) idle.push_back(std::to_string(claim.member));
      }
      const bool is_all = idle.size() == property.family_size.value_or(1);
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
      return std::ranges::any_of(graph_.starts(),
                                 [&](Node node) { return graph_.is_true(graph_.valuation(node), bit); });
    for (Word valuation = 1; valuation <= graph_.valuations.size(); ++valuation) {
      if (graph_.is_true(valuation, bit)) return true;
    }
    return false;
  }

  Graph graph_;
  const Inquiry& inquiry_;
  const Fairness fairness_;
  const bool may_be_vacuous_;
  const std::vector<Claim> claims_;
  const ir::Program program_;
  System system_;
  Team team_;
};

}  // namespace
}  // namespace heddle::liveness

namespace heddle {

Result check_liveness(const Inquiry& inquiry, SafetyResult safety) {
  const bool may_be_vacuous = safety.may_be_vacuous;
  Result result = std::move(safety);
  if (result.verdict() != Verdict::Verified ||
      (inquiry.program.temporal_properties.empty() && !may_be_vacuous))
    return result;
  Effort effort;
  result.stopped = until_stopped([&] { liveness::Judge(inquiry, may_be_vacuous).run(result, effort); });
  if (effort.states > result.effort.states) result.effort = effort;
  if (result.verdict() != Verdict::Verified) return {result.violation, result.stopped, result.effort};
  return result;
}

}  // namespace heddle
