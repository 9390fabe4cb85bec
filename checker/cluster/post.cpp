#include "checker/cluster/post.hpp"

#include <algorithm>
#include <utility>

namespace heddle::cluster {

Post::Post(System& system, Network& network, Dictionary& dictionary, Driver& driver, std::size_t jobs)
    : system_(system),
      network_(network),
      dictionary_(dictionary),
      driver_(driver),
      team_(jobs),
      messages_(network.size()) {
  for (std::size_t sender = 0; sender < network.size(); ++sender)
    inboxes_.emplace_back(dictionary, sender, sender == network.rank());
  use_layout();
}

void Post::use_layout() {
  outboxes_.clear();
  packers_.clear();
  while (packers_.size() < team_.size()) packers_.push_back(driver_.packer());
  partition_ = dictionary_.cells.are_fixed() ? Partition(*packers_.front()) : Partition();
  has_told_partition_ = false;
  while (outboxes_.size() < team_.size())
    outboxes_.emplace_back(system_, dictionary_.cells, network_, partition_, driver_.packer());
  for (Inbox& inbox : inboxes_) inbox.use_layout(*packers_.front());
}

void Post::deliver(Position first, Position end) {
  dictionary_.update();
  const bool is_new = !std::exchange(has_told_partition_, true);
  for (Message& message : messages_) {
    message.clear();
    put(message, Origin{network_.rank(), first, end});
    message.push_back(Word{is_new});
    if (is_new) put_all(message, partition_.message());
  }
  for (Outbox& outbox : outboxes_) outbox.empty_into(messages_);
  for (std::size_t owner = 0; owner < messages_.size(); ++owner)
    bytes_sent_ += owner == network_.rank() ? 0 : messages_[owner].size() * sizeof(Word);
  messages_ = network_.exchange(std::move(messages_));
}

void Post::store() {
  std::vector<std::pair<Origin, Inbox::Parcel>> parcels;
  std::size_t words = 0;
  for (const Message& message : messages_) {
    Reader reader(message);
    const auto origin = reader.one<Origin>();
    Inbox& inbox = inboxes_[origin.sender];
    if (reader.word() != 0) {
      const Reader partition(reader.words());
      if (origin.sender != network_.rank()) inbox.use_partition(Partition(partition), *packers_.front());
    }
    while (!reader.is_at_end()) parcels.emplace_back(origin, inbox.take(reader));
    words += message.size();
  }
  batches_.resize(parcels.size());
  constexpr std::size_t words_worth_sharing = 4096;
  team_.run(parcels.size(), words > words_worth_sharing, [&](std::size_t worker, std::size_t index) {
    const auto& [origin, parcel] = parcels[index];
    inboxes_[origin.sender].open(parcel, *packers_[worker], batches_[index]);
    batches_[index].sort_by_shard(driver_.shard_count());
  });

  Position child = driver_.stored();
  driver_.store(batches_);
  for (std::size_t index = 0; index < parcels.size(); ++index) {
    const std::size_t fresh = batches_[index].fresh().size();
    if (fresh > 0) arrivals_.push_back({parcels[index].first, std::exchange(child, child + fresh)});
  }
  if (driver_.review_layout()) use_layout();
}

Post::Origin Post::origin_of(Position position) const {
  return std::prev(std::ranges::upper_bound(arrivals_, position, {}, &Arrival::first_child))->origin;
}

}  // namespace heddle::cluster
