#include "checker/history/configurations.hpp"

#include <algorithm>
#include <bit>

namespace heddle::history {
namespace {

bool dominates(const Configuration& one, const Configuration& other) {
  for (std::size_t i = 0; i < one.bits.size(); ++i) {
    if ((one.bits[i] & ~other.bits[i]) != 0) return false;
  }
  return true;
}

}  // namespace

bool Configurations::add(const Configuration& configuration) {
  Rivals& rivals = by_state_[configuration.state];
  allowance_->spend(1 + rivals.size() / 32);
  if (std::ranges::any_of(rivals, [&](Index i) { return dominates(all_[i], configuration); })) return false;
  Configuration added = configuration;
  const auto retire = [&](auto goes) {
    for (const Index rival : rivals) all_[rival].alive = !goes(rival);
    rivals.erase(std::remove_if(rivals.begin(), rivals.end(), [&](Index i) { return !all_[i].alive; }),
                 rivals.end());
  };
  const auto is_dominated = [&](Index i) { return dominates(added, all_[i]); };
  retire(is_dominated);
  if (rivals.size() == width_) {
    has_overflowed_ = true;
    if (overflow_ == Overflow::Merge) {
      merge_with_nearest(added, rivals);
      retire(is_dominated);
    } else {
      const Index worst = *std::ranges::max_element(rivals, {}, [&](Index i) { return costs_[i]; });
      if (costs_[worst] <= cost(added)) return false;
      retire([&](Index i) { return i == worst; });
    }
  }
  rivals.push_back(static_cast<Index>(all_.size()));
  costs_.push_back(cost(added));
  all_.push_back(std::move(added));
  return true;
}

void Configurations::keep_best(std::size_t count) {
  if (all_.size() <= count) return;
  std::vector<Index> alive;
  for (Index i = 0; i < all_.size(); ++i) {
    if (all_[i].alive) alive.push_back(i);
  }
  std::ranges::sort(alive, {}, [&](Index i) { return std::pair(costs_[i], i); });
  for (std::size_t i = count; i < alive.size(); ++i) {
    all_[alive[i]].alive = false;
    has_overflowed_ = true;
  }
}

void Configurations::clear() {
  for (const Configuration& configuration : all_) by_state_.erase(configuration.state);
  all_.clear();
  costs_.clear();
}

std::uint64_t Configurations::cost(const Configuration& configuration) const {
  std::uint64_t sum = 0;
  for (std::size_t i = 0; i < weights_.size(); ++i) sum += weights_[i] * std::popcount(configuration.bits[i]);
  return sum;
}

void Configurations::merge_with_nearest(Configuration& configuration, const Rivals& rivals) const {
  allowance_->spend(rivals.size() / 8);
  const Index nearest = *std::ranges::min_element(rivals, {}, [&](Index rival) {
    std::uint64_t distance = 0;
    for (std::size_t i = 0; i < weights_.size(); ++i) {
      distance += weights_[i] * std::popcount(configuration.bits[i] ^ all_[rival].bits[i]);
    }
    return distance;
  });
  for (std::size_t i = 0; i < weights_.size(); ++i) configuration.bits[i] &= all_[nearest].bits[i];
}

}  // namespace heddle::history
