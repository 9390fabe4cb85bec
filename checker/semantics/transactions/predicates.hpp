#pragma once

#include <array>
#include <boost/container/flat_map.hpp>
#include <cstddef>
#include <memory_resource>
#include <optional>
#include <utility>
#include <vector>

#include "checker/machine/machine.hpp"
#include "checker/machine/step_tree.hpp"
#include "checker/semantics/transactions/transactions.hpp"

namespace heddle::transactions {

/// Evaluates the abstraction of a model. Each machine has its own, and asks it in the middle of a step.
/// It notes each cell that an answer depends on in that step's workspace, so the step can be cached.
class Predicates {
 public:
  Predicates(System& system, Workspace& space);

  [[nodiscard]] bool is_declared(Index variable) const { return declared_[variable] != nullptr; }
  /// Whether a write of these locations can make the abstraction unsound.
  [[nodiscard]] bool concerns(por::Mask written) const { return written.meets(concerned_); }

  /// Whether a relaxed read may give this value. The location must have an `abstract` line.
  [[nodiscard]] bool allows(State& state, const Entry& read);
  /// All that a read of such a variable might give. Only the objects before `end` count.
  [[nodiscard]] std::vector<Word> values(Index variable, Word end);
  /// Checks an action that has written no more than `written`, and perhaps made objects: each predicate must
  /// allow the current value, and all that it allowed `before`. That is null after `init`.
  [[nodiscard]] std::optional<Fault> find_unsound(State* before, State& after, por::Mask written);

  /// The first fault that a predicate has ended in since the last call. It then counted as false.
  [[nodiscard]] std::optional<Fault> take_fault() { return std::exchange(fault_, std::nullopt); }

 private:
  void judge(State* before, State& after, por::Mask written, Index variable, Cell cell);

  System& system_;
  Workspace& space_;
  Machine machine_;
  std::vector<const ir::Abstraction*> declared_;  ///< By variable.
  std::vector<por::Mask> read_by_predicate_;
  por::Mask concerned_;
  std::optional<Fault> fault_;
  /// Earlier answers: a tree for each location, whose first input is the value that is asked about.
  StepTree answers_;
  boost::container::flat_map<std::array<Word, 3>, std::size_t> trees_;
  std::array<std::byte, 256> buffer_{};
  std::pmr::monotonic_buffer_resource memory_{buffer_.data(), buffer_.size()};
};

}  // namespace heddle::transactions
