#include "checker/history/fronts.hpp"

#include <algorithm>

namespace heddle::history {

Fronts::Fronts(Operations operations, Indices chosen) : operations_(operations), chosen_(std::move(chosen)) {
  std::erase_if(chosen_, [&](Index i) { return continues_drain(operations, i); });
}

Word Fronts::start() {
  scratch_.clear();
  return extend(0);
}

Word Fronts::after(Word front, Index placed) {
  scratch_.clear();
  for (const Index operation : next(front)) {
    if (operation != placed) {
      scratch_.push_back(operation);
    } else if (continues_drain(operations_, placed + 1)) {
      scratch_.push_back(placed + 1);
    }
  }
  return extend(fronts_[front].back());
}

/// Adds to `scratch_` what can now come next, from this position in `chosen_` on, and then the next position.
Word Fronts::extend(Index later) {
  Time deadline = never;
  for (const Index operation : scratch_) deadline = std::min(deadline, operations_[operation].ret);
  for (; later < chosen_.size() && operations_[chosen_[later]].call <= deadline; ++later) {
    scratch_.push_back(chosen_[later]);
    deadline = std::min(deadline, operations_[chosen_[later]].ret);
  }
  scratch_.push_back(later);
  return fronts_.intern(scratch_);
}

Words Fronts::next(Word front) const {
  const Words words = fronts_[front];
  return words.first(words.size() - 1);
}

void Fronts::by_return(Word front, std::vector<Index>& result) const {
  const Words operations = next(front);
  result.assign(operations.begin(), operations.end());
  std::ranges::sort(result, {}, [&](Index i) { return std::pair(operations_[i].ret, i); });
}

Index Fronts::urgent(Word front) const {
  const Words operations = next(front);
  return operations.empty() ? none
                            : std::ranges::min(operations, {}, [&](Index i) { return operations_[i].ret; });
}

Index Fronts::first_beyond(Word front) const {
  const Word later = fronts_[front].back();
  return later < chosen_.size() ? chosen_[later] : none;
}

}  // namespace heddle::history
