#include "checker/cluster/outbox.hpp"

#include <utility>

#include "checker/cluster/difference.hpp"

namespace heddle::cluster {

Outbox::Outbox(const System& system, const IdCells& cells, const Network& network, const Partition& partition,
               std::unique_ptr<Packer> packer)
    : system_(system),
      cells_(cells),
      self_(network.rank()),
      partition_(partition),
      packer_(std::move(packer)),
      facts_(system),
      monitors_(system.features->monitors.size()),
      shares_(partition.places()),
      parcels_(network.size()) {}

std::size_t Outbox::owner_of(const State& state) {
  terms_ = state;
  cells_.replace(
      terms_, [&](ThreadId id) { return static_cast<Word>(facts_[id].rank); },
      [&](ir::Type type, Word word) { return system_.values.fingerprint(type, word); },
      [&](std::size_t place, Word word) { return fingerprint_of_monitor(place, word); });
  while (weights_.size() < terms_.size()) weights_.push_back(static_cast<Word>(hash(weights_.size())) | 1U);
  Word sum = 0;
  for (std::size_t cell = 0; cell < terms_.size(); ++cell) sum += terms_[cell] *= weights_[cell];
  return owner_by(sum);
}

Word Outbox::fingerprint_of_monitor(std::size_t place, Word word) {
  std::vector<Word>& known = monitors_[place];
  if (word >= known.size()) known.resize(std::size_t{word} + 1);
  if (known[word] == 0)
    known[word] = static_cast<Word>(system_.features->monitors[place]->fingerprint(system_, word));
  return known[word];
}

void Outbox::add(std::span<const Root> roots) {
  const std::span<const Partition::Part> parts = partition_.parts();
  for (const Root root : roots) {
    std::uint64_t sum = 0;
    for (const Partition::Part& part : parts) sum += shares_[part.place_of(root)];
    if (static_cast<Word>(sum) == parts.size() && sum != 0 && (root & Packer::escape_bit) == 0) {
      parcels_[owner_by(static_cast<Word>(sum >> 32U))].roots.push_back(root);
    } else {
      add_unpacked(root);
    }
  }
}

void Outbox::add_unpacked(Root root) {
  const State& state = packer_->unpack(root);
  const std::size_t owner = owner_of(state);
  const bool is_covered = partition_.covers(root, state);
  if (is_covered) note_parts(root, state);
  Parcel& parcel = parcels_[owner];
  is_covered || owner == self_ ? parcel.roots.push_back(root)
                               : put_difference(parcel.states, parcel.last_state, state);
}

void Outbox::note_parts(Root root, const State& state) {
  for (const Partition::Part& part : partition_.parts()) {
    const std::size_t place = part.place_of(root);
    if (shares_[place] != 0) continue;
    Word sum = 0;
    news_.insert(news_.end(), {static_cast<Word>(place), static_cast<Word>(part.cells.size())});
    for (const Word cell : part.cells) {
      news_.push_back(cell < state.size() ? state[cell] : 0);
      sum += cell < state.size() ? terms_[cell] : 0;
    }
    shares_[place] = std::uint64_t{sum} << 32U | 1U;
  }
}

void Outbox::empty_into(std::vector<Message>& by_owner) {
  for (std::size_t owner = 0; owner < parcels_.size(); ++owner) {
    Parcel& parcel = parcels_[owner];
    put_all(by_owner[owner], owner == self_ ? Message() : news_);
    put_all(by_owner[owner], parcel.roots);
    put_all(by_owner[owner], parcel.states);
    parcel.roots.clear();
    parcel.states.clear();
    parcel.last_state.clear();
  }
  news_.clear();
}

}  // namespace heddle::cluster
