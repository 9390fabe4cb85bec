#pragma once

#include <span>
#include <vector>

#include "checker/search/stored_state.hpp"

namespace heddle {

/// A pure function, with its argument, whose truth a graph notes in each state.
struct Atom {
  Index function = 0;
  Word argument = 0;
};

/// The truth of all atoms in a stored state. Atoms that the same bits of a root decide form a group, and are
/// looked up together; so a family of a thousand formulas costs what its few variables do.
class AtomCache {
 public:
  AtomCache(std::span<const Atom> atoms, StoredState& state)
      : atoms_(atoms), state_(state), truths_(atoms.size() / 32 + 1) {}

  /// A bit for each atom. Empty if one ends in a fault.
  [[nodiscard]] Words truths();

 private:
  struct Group {
    std::vector<std::size_t> atoms;
    RootCache known;  ///< In place of flips, an entry has the group's share of the truths.
  };

  /// Sets the atom's bit in `truths`, unless it ends in a fault.
  [[nodiscard]] bool evaluate(std::size_t atom, auto& truths);
  void form_groups();
  [[nodiscard]] bool add_truths(Group& group);

  std::span<const Atom> atoms_;
  StoredState& state_;
  std::vector<Group> groups_;
  std::vector<Word> truths_;
  std::vector<Root> share_;
};

}  // namespace heddle
