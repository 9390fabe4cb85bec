#include "checker/search/atom_cache.hpp"

#include <algorithm>
#include <map>

namespace heddle {

bool AtomCache::evaluate(std::size_t atom, auto& truths) {
  const Step& value =
      state_.evaluate(atoms_[atom].function, atoms_[atom].argument, state_.first_free_slot() + atom);
  truths[atom / 32] |= Word{value.result != 0} << (atom % 32);
  return (value.flags & Path::fault) == 0;
}

Words AtomCache::truths() {
  std::ranges::fill(truths_, 0);
  if (!groups_.empty() && !state_.step_caches().empty())
    return std::ranges::all_of(groups_, [&](Group& group) { return add_truths(group); }) ? truths_ : Words();
  for (std::size_t atom = 0; atom < atoms_.size(); ++atom) {
    if (!evaluate(atom, truths_)) return {};
  }
  if (!state_.step_caches().empty()) form_groups();
  return truths_;
}

void AtomCache::form_groups() {
  constexpr std::size_t most_words = std::size_t{1} << 16U;
  std::map<Root, std::vector<std::size_t>> by_bits;
  for (std::size_t atom = 0; atom < atoms_.size(); ++atom)
    by_bits[state_.bits_of_value(state_.first_free_slot() + atom)].push_back(atom);
  for (auto& [bits, atoms] : by_bits)
    groups_.push_back({std::move(atoms), RootCache(0, most_words / by_bits.size() + truths_.size())});
}

bool AtomCache::add_truths(Group& group) {
  const RootCache::Entry* const entry = group.known.find(state_.root());
  if (entry == nullptr) {
    share_.assign(truths_.size(), 0);
    Root bits = 0;
    for (const std::size_t atom : group.atoms) {
      if (!evaluate(atom, share_)) return false;
      bits |= state_.bits_of_value(state_.first_free_slot() + atom);
    }
    if ((bits & Packer::escape_bit) == 0) group.known.add(state_.root(), bits, ended_thread, nullptr, share_);
  }
  const Root* const share = entry != nullptr ? group.known.flips(*entry) : share_.data();
  for (std::size_t word = 0; word < truths_.size(); ++word) truths_[word] |= static_cast<Word>(share[word]);
  return true;
}

}  // namespace heddle
