#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "checker/machine/engine.hpp"
#include "checker/search/root_cache.hpp"
#include "checker/search/violation_cause.hpp"
#include "checker/store/tree.hpp"

namespace heddle {

/// A state of the store, as an `Expander` and a search see it. It is unpacked only if need be: where the bits
/// of a root that decide a step have been seen before, the step is known, and each successor is that root
/// with some bits flipped. Each worker has its own, and a new one for each layout.
class StoredState {
 public:
  StoredState(Engine& engine, std::unique_ptr<Packer> packer, const Thresholds& thresholds);

  /// From now on it caches steps by root, if the layout allows, and for as long as that pays.
  void start_caching();
  void load(Root root) {
    root_ = root;
    state_ = nullptr;
    if (--until_review_ == 0) [[unlikely]] {
      review();
    }
    drop_stale_entries();
  }
  /// This root will soon be loaded.
  void expect(Root root) const {
    if (!prefetches_) return;
    for (const RootCache& cache : steps_) cache.prefetch(root);
  }
  /// By starter. Empty if the steps of this state are not cached.
  [[nodiscard]] std::span<const RootCache> step_caches() const {
    return is_cached_ ? steps_ : std::span<const RootCache>();
  }
  [[nodiscard]] Root root() const { return root_; }
  [[nodiscard]] State& unpacked() {
    if (state_ == nullptr) state_ = &packer_->unpack(root_);
    return *state_;
  }

  StateKind list_live_threads(std::vector<LiveThread>& live_threads) {
    drop_stale_entries();
    if (!is_cached_) return engine_.list_live_threads(unpacked(), live_threads);
    live_threads.resize(steps_.size());
    std::size_t count = 0;
    for (std::size_t starter = 0; starter < steps_.size(); ++starter) {
      const auto thread = Address(first_starter_ + starter);
      const RootCache::Entry* const entry = entries_[starter] = steps_[starter].find(root_);
      live_threads[count] = entry != nullptr ? LiveThread{thread, entry->id, entry->step} : look_at(thread);
      count += static_cast<std::size_t>(live_threads[count].id != ended_thread);
    }
    live_threads.resize(count);
    return engine_.keep_live_threads(live_threads);
  }

  [[nodiscard]] const Step& step(const LiveThread& live) {
    const Step& step = engine_.stepper.step(unpacked(), live.thread);
    if (is_cached_) remember(live, step);
    return step;
  }

  /// The value of a pure function. `slot` is a small number that stands for it and its argument.
  [[nodiscard]] const Step& evaluate(Index function, Word argument, std::size_t slot) {
    if (!is_cached_) return engine_.stepper.evaluate(unpacked(), function, argument);
    const RootCache::Entry* const entry = slot < values_.size() ? values_[slot].find(root_) : nullptr;
    return entry != nullptr ? *entry->step : evaluate_and_remember(function, argument, slot);
  }
  [[nodiscard]] const Step& evaluate(Index function) { return evaluate(function, 0, slots_[function]); }
  /// The bits of the root that decide what `evaluate` has just given for a slot, or else
  /// `Packer::escape_bit`.
  [[nodiscard]] Root bits_of_value(std::size_t slot) const {
    return slot < values_.size() && values_[slot].find(root_) != nullptr ? values_[slot].mask_of(root_)
                                                                         : Packer::escape_bit;
  }
  /// The first `slot` that no property has.
  [[nodiscard]] std::size_t first_free_slot() const { return engine_.system.program.properties.size(); }

  /// By path of a thread's step, the bits that it flips in the root; `Packer::escape_bit` where that is not
  /// known. Null if it is known for none.
  [[nodiscard]] const Root* flips(const LiveThread& live) const {
    if (!is_cached_) return nullptr;
    const std::size_t starter = live.thread - first_starter_;
    return entries_[starter] == nullptr ? nullptr : steps_[starter].flips(*entries_[starter]);
  }
  /// The root after a path that is no fault, or nothing if it leaks an object. If the path `must_collect`,
  /// the engine's collector then tells where each cell went.
  [[nodiscard]] std::optional<Root> successor(const Path& path) {
    State& state = unpacked();
    if (!engine_.must_collect(path)) return packer_->pack(path.changes);
    const State& next = engine_.successor(state, path);
    return engine_.collector.leaked() != 0 ? std::nullopt : std::optional(packer_->pack(next));
  }

  [[nodiscard]] std::size_t escapes() const { return packer_->escapes(); }

 private:
  void drop_stale_entries() {
    engine_.stepper.forget_recent();
    if (generation_ != engine_.stepper.generation()) [[unlikely]] {
      clear();
    }
    is_cached_ = !steps_.empty() && (root_ & Packer::escape_bit) == 0;
  }
  void clear();
  LiveThread look_at(Address thread);
  void remember(const LiveThread& live, const Step& step);
  const Step& evaluate_and_remember(Index function, Word argument, std::size_t slot);
  /// The bits of the root that decide a cached step or value, or nothing if there are none such.
  std::optional<Root> deciding_bits(const StepTree& tree, std::size_t root, Word first, const Step& step);
  void review();

  Engine& engine_;
  const Thresholds& thresholds_;
  std::unique_ptr<Packer> packer_;
  Address first_starter_;
  Root root_ = 0;
  State* state_ = nullptr;

  bool has_started_ = false;
  bool is_cached_ = false;
  bool prefetches_ = false;
  std::vector<RootCache> steps_;  ///< By starter. Empty while nothing is cached.
  std::vector<RootCache> values_;
  std::vector<const RootCache::Entry*> entries_;  ///< By starter, for this state.
  std::vector<std::size_t> slots_;                ///< By the function of a property.
  std::vector<Root> flips_;
  std::uint64_t generation_ = 0;
  std::size_t until_review_;
  std::size_t misses_ = 0;  ///< Of steps.
  std::size_t value_misses_ = 0;
  int poor_reviews_ = 0;
  std::size_t reviews_ = 0;
  std::size_t review_of_next_try_ = 0;
};

}  // namespace heddle
