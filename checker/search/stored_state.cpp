#include "checker/search/stored_state.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace heddle {
namespace {

/// A wider field is the id of a large part of the state, and will seldom come again.
constexpr int widest_thread_field = 20;
/// Smaller caches stay in the processor's own.
constexpr std::size_t bytes_that_stay_near = std::size_t{256} << 10U;

}  // namespace

StoredState::StoredState(Engine& engine, std::unique_ptr<Packer> packer, const Thresholds& thresholds)
    : engine_(engine),
      thresholds_(thresholds),
      packer_(std::move(packer)),
      first_starter_(engine.system.first_starter),
      slots_(engine.system.program.functions.size()),
      generation_(engine.stepper.generation()),
      until_review_(thresholds_.states_between_cache_reviews) {
  for (std::size_t slot = 0; const ir::Property& property : engine.system.program.properties)
    slots_[property.function] = slot++;
}

// Where threads are sorted or spawned, a step moves more than the cells that it reads.
void StoredState::start_caching() {
  const System& system = engine_.system;
  if (std::exchange(has_started_, true) || engine_.sorts_threads() || system.tables.roles().has_spawns())
    return;
  const std::size_t starters = system.first_object - first_starter_;
  for (Address thread = first_starter_; thread < system.first_object; ++thread) {
    if (std::popcount(packer_->bits_of(thread)) > widest_thread_field) return;
  }
  for (Address thread = first_starter_; thread < system.first_object; ++thread)
    steps_.emplace_back(packer_->bits_of(thread), thresholds_.cached_roots / starters);
  entries_.resize(starters);
}

void StoredState::clear() {
  generation_ = engine_.stepper.generation();
  for (RootCache& cache : steps_) cache.clear();
  values_.clear();
}

void StoredState::review() {
  until_review_ = thresholds_.states_between_cache_reviews;
  std::size_t bytes = 0;
  for (const RootCache& cache : steps_) bytes += cache.bytes();
  prefetches_ = bytes > bytes_that_stay_near;
  // With a miss in most states, they are unpacked anyway, and it takes many hits to pay for that. The cache
  // then rests, ever longer.
  if (++reviews_ == review_of_next_try_) has_started_ = false;
  const std::size_t states = thresholds_.states_between_cache_reviews;
  const bool is_poor = 4 * misses_ > 3 * states && 4 * (misses_ + value_misses_) > steps_.size() * states;
  misses_ = value_misses_ = 0;
  poor_reviews_ = is_poor ? poor_reviews_ + 1 : 0;
  if (poor_reviews_ < 2) return;
  review_of_next_try_ = 16 * reviews_;
  steps_ = {};
  values_ = {};
}

LiveThread StoredState::look_at(Address thread) {
  ++misses_;
  const ThreadId id(unpacked()[thread]);
  if (id == ended_thread) steps_[thread - first_starter_].add(root_, 0, id, nullptr, {});
  return {thread, id};
}

std::optional<Root> StoredState::deciding_bits(const StepTree& tree, std::size_t root, Word first,
                                               const Step& step) {
  Root bits = 0;
  const Step* const cached =
      tree.find(root, first, unpacked(), [&](Address cell) { bits |= packer_->bits_of(cell); });
  return cached == &step && (bits & Packer::escape_bit) == 0 ? std::optional(bits) : std::nullopt;
}

// A step reads each cell that it writes, so the deciding bits settle every field that changes.
void StoredState::remember(const LiveThread& live, const Step& step) {
  const std::optional bits = deciding_bits(engine_.stepper.steps(), live.thread, live.id, step);
  if (!bits) return;
  flips_.clear();
  for (const Path& path : step.paths) {
    const bool is_plain = (path.flags & Path::fault) == 0 && !engine_.must_collect(path);
    flips_.push_back(is_plain ? packer_->pack(path.changes) ^ root_ : Packer::escape_bit);
  }
  const std::size_t starter = live.thread - first_starter_;
  entries_[starter] = &steps_[starter].add(root_, *bits, live.id, &step, flips_);
}

const Step& StoredState::evaluate_and_remember(Index function, Word argument, std::size_t slot) {
  ++value_misses_;
  const Step& value = engine_.stepper.evaluate(unpacked(), function, argument);
  if (const std::optional bits = deciding_bits(engine_.stepper.values(), function, argument, value)) {
    while (values_.size() <= slot)
      values_.emplace_back(0, thresholds_.cached_roots / 16 / (1 + values_.size()));
    values_[slot].add(root_, *bits, ended_thread, &value, {});
  }
  return value;
}

}  // namespace heddle
