#pragma once

#include <vector>

#include "checker/analysis/domain/run.hpp"
#include "checker/result/repair.hpp"
#include "checker/semantics/transactions/transaction.hpp"

namespace heddle::domain {

/// A state between steps, taken apart.
struct AbstractState {
  State control;  ///< All that stays exact, with one and the same symbol in place of each number.
  std::vector<Number> numbers;
};

/// What a domain keeps of a state between steps. Within a step the machine knows ranges and parities both.
class Abstraction {
 public:
  /// Throws `Stopped` if a constant of the model is a word that symbols use.
  Abstraction(System& system, Domain domain);

  [[nodiscard]] AbstractState of(State state, const Symbols& symbols);
  [[nodiscard]] Scene scene_of(const State& control, const std::vector<Number>& numbers);
  /// A number that holds both. One that is widened again and again soon stops growing.
  [[nodiscard]] Number widen(const Number& old, const Number& next) const;

 private:
  template <class Visit>
  void for_each_number(State& state, Visit visit);
  template <class Visit>
  void for_each_number(Stack& stack, Visit visit) const;
  template <class Visit>
  void for_each_number(transactions::Transaction& transaction, Visit visit) const;
  [[nodiscard]] bool is_int(Index variable) const;
  [[nodiscard]] Number rounded(const Number& number) const;

  System& system_;
  Domain domain_;
  ThreadCodec codec_;
  Thread thread_;
  std::vector<std::vector<bool>> is_number_;  ///< By function and slot.
  std::vector<double> thresholds_;            ///< Sorted, from minus infinity to infinity.
};

}  // namespace heddle::domain
