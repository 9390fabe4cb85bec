#include "checker/cluster/inbox.hpp"

#include <atomic>
#include <cstring>
#include <utility>

#include "checker/cluster/difference.hpp"

namespace heddle::cluster {

void Inbox::use_partition(Partition partition, const Packer& own) {
  partition_ = std::move(partition);
  cells_.clear();
  use_layout(own);
}

void Inbox::use_layout(const Packer& own) {
  own_bits_.assign(partition_.places(), Packer::escape_bit);
  own_masks_.clear();
  Root taken = 0;
  for (const Partition::Part& part : partition_.parts()) {
    Root mask = 0;
    for (const Word cell : part.cells) mask |= own.bits_of(cell) & ~Packer::escape_bit;
    if ((mask & taken) != 0) {
      own_masks_.clear();
      return;
    }
    taken |= own_masks_.emplace_back(mask);
  }
  // Our other fields are for cells past the end of all these states, and so never differ.
  if (!own_masks_.empty()) own_masks_.front() |= ~taken;
}

Inbox::Parcel Inbox::take(Reader& message) {
  for (Reader news(message.words()); !news.is_at_end();) {
    const Word place = news.word();
    cells_[place] = news.all<Word>();
  }
  const Words roots = message.take(std::size_t{message.word()} * sizeof(Root) / sizeof(Word));
  return {roots, message.words()};
}

void Inbox::open(const Parcel& parcel, Packer& packer, Batch& batch) {
  const std::span<const Partition::Part> parts = partition_.parts();
  State state;
  batch.clear();
  batch.reserve_more(parcel.roots.size() / 2);
  for (std::size_t at = 0; at < parcel.roots.size(); at += 2) {
    Root foreign = 0;
    std::memcpy(&foreign, &parcel.roots[at], sizeof foreign);
    Root own = 0;
    for (const Partition::Part& part : parts)
      own |= std::atomic_ref(own_bits_[part.place_of(foreign)]).load(std::memory_order_relaxed);
    batch.add(is_own_ ? foreign : (own & Packer::escape_bit) == 0 ? own : translate(foreign, packer, state));
  }
  State foreign;
  for (Reader states(parcel.states); !states.is_at_end();) {
    take_difference(states, foreign);
    dictionary_.translate(sender_, state = foreign);
    batch.reserve_more(1);
    batch.add(packer.pack(state));
  }
}

Root Inbox::translate(Root foreign, Packer& packer, State& state) {
  const std::vector<Partition::Part>& parts = partition_.parts();
  state.resize(partition_.cell_count());
  for (const Partition::Part& part : parts) {
    for (std::size_t at = 0; const Word value : cells_.at(part.place_of(foreign)))
      state[part.cells[at++]] = value;
  }
  state.resize(state.front());
  dictionary_.translate(sender_, state);
  const Root own = packer.pack(state);
  const bool fits = ((own | packer.bits_of(state.front() - 1)) & Packer::escape_bit) == 0;
  for (std::size_t index = 0; fits && index < own_masks_.size(); ++index)
    std::atomic_ref(own_bits_[parts[index].place_of(foreign)])
        .store(own & own_masks_[index], std::memory_order_relaxed);
  return own;
}

}  // namespace heddle::cluster
