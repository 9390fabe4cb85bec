#pragma once

#include <optional>
#include <string>
#include <vector>

#include "checker/result/result.hpp"

namespace heddle {

struct SerialResult : Result {
  /// After a proof that rests on an abstraction: whether the real transactions can form a dependency cycle.
  /// Nothing if that search was cut short.
  std::optional<bool> has_real_cycle;
};

struct AbstractResult : Result {
  /// After a failed property: whether the real program does not fail. Nothing if its search was cut short.
  std::optional<bool> spurious;
};

/// How a model fares with all its transactions at one form.
struct IsolationLevel {
  std::string form;
  Result check;
  Result serial;
  /// Whatever its properties do. Nothing if another violation or a limit keeps the search from telling.
  std::optional<bool> is_serializable;
};

/// Its verdict is the first violation of the levels, or else the first stop. Its effort is that of all.
struct IsolationResult : Result {
  std::vector<IsolationLevel> levels;  ///< From the strictest.
};

/// What a model must pass: `serial`, or only `check`.
enum class IsolationGoal : std::uint8_t { Serial, Properties };

/// It is violated if no assignment of forms to the transactions meets the goal.
struct AssignmentsResult : Result {
  /// What fails with one transaction one form down.
  struct Weaker {
    std::size_t transaction = 0;
    std::string form;
    std::string all_forms;  ///< As `--form` takes them.
    Violation violation;
  };

  struct Assignment {
    std::vector<std::string> forms;  ///< By transaction.
    std::vector<Weaker> weaker;
  };

  IsolationGoal goal = IsolationGoal::Serial;
  std::vector<std::string> transactions;
  std::vector<Assignment> assignments;  ///< The weakest.
  std::string form;                     ///< Of the violation, as `--form` takes it.
  std::uint64_t candidates = 0;
  std::uint64_t searches = 0;
};

/// A counterexample as a test for PostgreSQL's `isolationtester`.
struct IsolationSpec {
  std::string text;
  bool is_forced = false;  ///< It needs no harmless failure, plan or order within a statement.
  std::string caveat;      ///< If not, a clause that says so.
};

}  // namespace heddle
