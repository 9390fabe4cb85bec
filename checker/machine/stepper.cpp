#include "checker/machine/stepper.hpp"

#include <utility>

#include "checker/machine/arena.hpp"

namespace heddle {
namespace {

constexpr std::size_t first_slots = 256;
constexpr std::size_t max_edges = std::size_t{1} << 17U;
constexpr std::size_t max_leaf_bytes = std::size_t{8} << 20U;
/// A step that reads more than this is unlikely to come again.
constexpr std::size_t max_inputs = 256;

}  // namespace

Stepper::Stepper(System& system)
    : program_(system.program),
      machine_(system),
      recent_buffer_(std::size_t{16} << 10U),
      recent_(recent_buffer_.data(), recent_buffer_.size()) {
  resize(first_slots);
}

const Step& Stepper::run_step(State& state, Address thread) {
  const Step step = machine_.step(state, thread, recent_);
  return keep(step, key_of(thread, state[thread]), machine_.workspace().inputs().subspan(1));
}

const Step& Stepper::run_function(State& state, Index function, Word argument) {
  const Step step =
      machine_.evaluate(state, function, Words(&argument, program_.functions[function].parameters), recent_);
  return keep(step, key_of(first_function_node + function, argument), machine_.workspace().inputs());
}

const Step& Stepper::keep(const Step& step, std::uint64_t key, std::span<const Change> inputs) {
  is_dirty_ = true;
  ++misses_;
  if (!machine_.workspace().is_repeatable() || inputs.size() > max_inputs || lookups_ < paused_until_) {
    return copy_into(recent_, std::span(&step, 1)).front();
  }
  Step& copy = copy_into(kept_, std::span(&step, 1)).front();
  const std::span<Path> paths = copy_into(kept_, step.paths);
  copy.paths = paths;
  for (Path& path : paths) {
    path.changes = copy_into(kept_, path.changes);
    leaf_bytes_ += sizeof path + path.changes.size_bytes();
  }
  copy.accesses = copy_into(kept_, step.accesses);
  leaf_bytes_ += sizeof copy + copy.accesses.size_bytes();

  for (const Change input : inputs) {
    Edge& edge = add(key);
    if (edge.target == 0)
      edge.target = key_of(first_inner_node + static_cast<Word>(edge_count_), input.address << 1U | 1U);
    key = key_of(static_cast<Word>(edge.target >> 32U), input.value);
  }
  add(key).target = std::bit_cast<std::uint64_t>(&copy);
  return copy;
}

Stepper::Edge& Stepper::add(std::uint64_t key) {
  if (2 * edge_count_ >= edges_.size()) resize(2 * edges_.size());
  Edge& edge = slot_of(key);
  if (std::exchange(edge.key, key) == 0) ++edge_count_;
  return edge;
}

void Stepper::resize(std::size_t slots) {
  const std::vector<Edge> old = std::exchange(edges_, std::vector<Edge>(slots));
  shift_ = static_cast<unsigned>(64 - std::countr_zero(slots));
  for (const Edge& edge : old) {
    if (edge.key != 0) slot_of(edge.key) = edge;
  }
}

// A full cache starts afresh. If it filled up with few hits, it rests for a while first.
void Stepper::tidy() {
  is_dirty_ = false;
  recent_.release();
  if (edge_count_ < max_edges - 4 * max_inputs && leaf_bytes_ < max_leaf_bytes) return;
  const std::uint64_t active = lookups_ - std::min(lookups_, paused_until_);
  const std::uint64_t missed = misses_ - std::min(misses_, paused_until_);
  paused_until_ = 2 * missed > active ? 16 * active : 0;
  lookups_ = misses_ = edge_count_ = leaf_bytes_ = 0;
  kept_.release();
  edges_.clear();
  resize(first_slots);
}

}  // namespace heddle
