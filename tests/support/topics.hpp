#pragma once

#include <string>
#include <string_view>

#include "tests/support/grammar.hpp"
#include "tests/support/random_model.hpp"

namespace heddle::generator {

/// What is settled about a model before its text is drawn.
struct Plan {
  Features features;
  bool repeats = false;   ///< Some loop has no bound, so nothing may pile up.
  bool endless = false;   ///< There is no final state, so nothing may be cut.
  bool deletes = false;   ///< Every object is deleted or stays reachable.
  bool forks = false;     ///< Threads start threads.
  bool may_race = false;  ///< The model may say `option races = ignore`.
  std::size_t ids = 2;    ///< The size of the symmetric type.
};

/// A model in the making. Its text is still in the forms of the grammar.
struct Draft {
  Dice& dice;
  Plan plan;
  Grammar grammar{dice};
  std::string declarations;
  std::string init;
  bool transacts = false;  ///< It has the variables and the rules of transactions on memory.

  void declare(std::string_view form) { declarations.append(form).push_back(' '); }
};

/// Picks a few topics (a kind of data, of lock, of control), declares their variables, and fills in
/// the rules below. Any threads may run any of these statements in any order, and none will fail or
/// block for good. Each statement may use a local `r`, and keeps it and all data within 0 to 2.
///
///     $quick   a statement that never blocks, and may stand in an atomic block
///     $basic   that, or one that takes locks and releases them
///     $flat    that, or a call
///     $step    that, or a branch, a loop or a `$fork`
///     $fork    a statement that starts threads, if the plan has them
///     $holds   a condition that is true in every state
///     $atom    a condition that is true in some
///
/// The caller sets `$me` (0 to 2) and `$mine` (0 or 1) for each thread, and `$self` (a symmetric id).
void add_topics(Draft& draft);

/// The part of that for records, collections and symmetric ids.
void add_value_topics(Draft& draft);

/// The part for `Features::mixes`. Its statements may fail, or block for good.
void add_mixed_topics(Draft& draft);

}  // namespace heddle::generator
