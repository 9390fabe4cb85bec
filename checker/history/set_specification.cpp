#include <algorithm>
#include <unordered_map>

#include "checker/history/arrays.hpp"
#include "checker/history/specification.hpp"

namespace heddle::history {
namespace {

/// Whether the value is present after the operation; or nothing, if the operation does not fit.
std::optional<bool> presence_after(const Operation& operation, std::optional<bool> present) {
  if (operation.blind && !operation.pending()) return operation.action == Action::Add;
  const bool succeeds = operation.result || operation.pending();
  const bool before = succeeds != (operation.action == Action::Add);
  if (present.value_or(before) != before) return std::nullopt;
  return operation.observes() ? before : !before;
}

/// Whether one value is in a set.
class Member final : public Specification {
 public:
  explicit Member(Operations operations) : operations_(operations) {}

  [[nodiscard]] State start(bool fresh) const override { return fresh ? 0 : unknown; }
  [[nodiscard]] bool is_certain(State /*state*/, Index last) const override { return last != none; }

  void step(State state, Index index, std::vector<Effect>& effects) override {
    const auto present = state == unknown ? std::nullopt : std::optional(state != 0);
    if (const auto after = presence_after(operations_[index], present))
      effects.push_back({static_cast<State>(*after)});
  }

 private:
  Operations operations_;
};

/// A whole set, as an array with a bit for each value. An unknown set stays so until it is read.
class Members final : public Specification {
 public:
  Members(const History& history, Operations operations)
      : operations_(operations),
        ranks_(rank_values(history, operations)),
        arrays_(ranks_.size() / bits + 1),
        only_grows_(std::ranges::count(operations, Action::Discard, &Operation::action) == 0) {
    for (const Operation& operation : operations) {
      const bool is_read = operation.action == Action::ReadAll;
      subjects_.push_back(is_read ? array_of(history.members(operation)) : ranks_.at(operation.value));
    }
  }

  [[nodiscard]] State start(bool fresh) const override { return fresh ? 0 : unknown; }
  [[nodiscard]] bool is_certain(State /*state*/, Index last) const override {
    return last != none && reads(last);
  }

  void step(State state, Index index, std::vector<Effect>& effects) override {
    const Word subject = subjects_[index];
    if (state == unknown) {
      effects.push_back({reads(index) ? subject : unknown});
    } else if (reads(index)) {
      if (state == subject) effects.push_back({state});
    } else {
      const auto root = static_cast<Word>(state);
      const bool before = has(root, subject);
      const std::optional<bool> after = presence_after(operations_[index], before);
      if (after) effects.push_back({*after == before ? root : flip(root, subject)});
    }
  }

  // Operations on different values commute. So until the urgent operation or a read is placed, one value can
  // be dealt with first: the urgent operation's own, or the first in which the read differs from the state.
  void narrow(const Situation& now, std::vector<Index>& candidates) override {
    if (now.state == unknown) return;
    const auto root = static_cast<Word>(now.state);
    std::vector<Word> values;
    std::vector<Word> wanted;
    if (!reads(now.urgent)) values.push_back(subjects_[now.urgent]);
    for (const Index index : now.waiting) {
      if (!reads(index)) continue;
      if (subjects_[index] == root) return;
      wanted.push_back(subjects_[index]);
      const Index word = arrays_.first_difference(root, wanted.back());
      values.push_back(word * bits +
                       std::countr_zero(arrays_.get(root, word) ^ arrays_.get(wanted.back(), word)));
    }
    std::erase_if(candidates, [&](Index i) {
      if (reads(i)) return false;
      if (std::ranges::count(values, subjects_[i]) == 0) return true;
      // If nothing is ever removed, a read that lacks the value must come before its addition.
      return only_grows_ && operations_[i].action == Action::Add &&
             std::ranges::any_of(wanted, [&](Word read) { return !has(read, subjects_[i]); });
    });
  }

 private:
  static constexpr Index bits = 32;

  static std::unordered_map<Value, Index> rank_values(const History& history, Operations operations) {
    std::unordered_map<Value, Index> ranks;
    const auto rank = [&](Value value) { ranks.try_emplace(value, static_cast<Index>(ranks.size())); };
    for (const Operation& operation : operations) {
      if (operation.action == Action::ReadAll) {
        std::ranges::for_each(history.members(operation), rank);
      } else {
        rank(operation.value);
      }
    }
    return ranks;
  }

  Word array_of(std::span<const Value> members) {
    std::vector<Word> words(ranks_.size() / bits + 1);
    for (const Value member : members) {
      const Index rank = ranks_.at(member);
      words[rank / bits] |= Word{1} << rank % bits;
    }
    Word root = 0;
    for (Index i = 0; i < words.size(); ++i) {
      if (words[i] != 0) root = arrays_.set(root, {i, words[i]});
    }
    return root;
  }

  [[nodiscard]] bool reads(Index i) const { return operations_[i].action == Action::ReadAll; }
  [[nodiscard]] bool has(Word root, Index rank) const {
    return (arrays_.get(root, rank / bits) >> rank % bits & 1U) != 0;
  }
  Word flip(Word root, Index rank) {
    return arrays_.set(root, {rank / bits, arrays_.get(root, rank / bits) ^ Word{1} << rank % bits});
  }

  Operations operations_;
  std::unordered_map<Value, Index> ranks_;
  Arrays arrays_;
  bool only_grows_;
  std::vector<Word>
      subjects_;  ///< For a read, the array that it gave; for any other operation, its value's rank.
};

}  // namespace

std::unique_ptr<Specification> specify_set(const History& history, Operations operations) {
  const bool is_one_value = std::ranges::all_of(operations, [&](const Operation& operation) {
    return operation.action != Action::ReadAll && operation.value == operations.front().value;
  });
  if (is_one_value) return std::make_unique<Member>(operations);
  return std::make_unique<Members>(history, operations);
}

}  // namespace heddle::history
