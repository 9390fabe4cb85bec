#include "checker/machine/teller.hpp"

#include <algorithm>
#include <array>
#include <memory_resource>
#include <utility>

namespace heddle {
namespace {

constexpr std::size_t least_paths_to_keep = 16;
constexpr std::size_t most_kept_steps = 16;
constexpr std::size_t most_kept_paths = std::size_t{1} << 16U;

}  // namespace

struct Teller::Entry {
  std::array<std::byte, 2048> buffer{};
  std::pmr::monotonic_buffer_resource memory{buffer.data(), buffer.size()};
  ToldStep told;

  // Only of one that is kept.
  State state;
  Address thread = 0;
  Telling telling = Telling::NoEvents;
  std::vector<Address> ranks;
};

std::shared_ptr<const ToldStep> Teller::tell(Machine& machine, State& state, Address thread, Telling telling,
                                             std::span<const Address> ranks) {
  for (const std::shared_ptr<Entry>& each : wide_) {
    if (each->thread == thread && each->telling == telling && each->state == state &&
        std::ranges::equal(each->ranks, ranks))
      return {each, &each->told};
  }
  if (last_.use_count() != 1) last_ = std::make_shared<Entry>();
  last_->memory.release();
  StepDetail& detail = last_->told.detail;
  detail.paths.clear();
  detail.blocked.clear();
  detail.refused.clear();
  detail.buffered.clear();
  detail.ranks = ranks;
  detail.lists_events = telling >= Telling::SharedEvents;
  detail.lists_inputs = telling == Telling::Inputs;
  detail.lists_sites = telling == Telling::Sites;
  detail.lists_locals = telling == Telling::AllEvents;
  last_->told.step = machine.step(state, thread, last_->memory, &detail);
  if (detail.paths.size() >= least_paths_to_keep) {
    last_->state = state;
    last_->thread = thread;
    last_->telling = telling;
    last_->ranks.assign(ranks.begin(), ranks.end());
    keep(last_);
  }
  return {last_, &last_->told};
}

void Teller::keep(std::shared_ptr<Entry> wide) {
  kept_paths_ += wide->told.step.paths.size();
  wide_.push_back(std::move(wide));
  for (; wide_.size() > most_kept_steps || kept_paths_ > most_kept_paths; wide_.pop_front())
    kept_paths_ -= wide_.front()->told.step.paths.size();
}

}  // namespace heddle
