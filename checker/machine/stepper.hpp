#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <vector>

#include "checker/machine/machine.hpp"

namespace heddle {

/// The machine behind a cache. A thread does the same whenever its chunk and the cells that it reads are
/// the same, and in a large search that is nearly always. The cache is a decision tree: each node names the
/// cell to read next, and each leaf is a finished step. Each worker has its own.
class Stepper {
 public:
  explicit Stepper(System& system);

  /// The steps given so far may be gone after this.
  void forget_recent() {
    if (is_dirty_) [[unlikely]] {
      tidy();
    }
  }

  [[nodiscard]] const Step& step(State& state, Address thread) {
    const Step* const known = find(state, thread, state[thread]);
    return known != nullptr ? *known : run_step(state, thread);
  }

  /// A pure function with at most one parameter.
  [[nodiscard]] const Step& evaluate(State& state, Index function, Word argument = 0) {
    const Step* const known = find(state, first_function_node + function, argument);
    return known != nullptr ? *known : run_function(state, function, argument);
  }

  [[nodiscard]] Machine& machine() { return machine_; }

 private:
  // The first node of a thread is its address, and that of a function comes after all addresses.
  static constexpr Word first_function_node = Word{1} << 28U;
  static constexpr Word first_inner_node = Word{1} << 29U;

  /// From a node, by the value read there, to a node or a leaf.
  struct Edge {
    std::uint64_t key = 0;
    /// A node and the address that it reads, times 2, plus 1; or a pointer to the step.
    std::uint64_t target = 0;
  };

  [[nodiscard]] static std::uint64_t key_of(Word node, Word value) {
    return std::uint64_t{node} << 32U | value;
  }

  [[nodiscard]] Edge& slot_of(std::uint64_t key) {
    const std::size_t mask = edges_.size() - 1;
    std::size_t at = key * 0x9E37'79B9'7F4A'7C15U >> shift_;
    while (edges_[at].key != key && edges_[at].key != 0) at = (at + 1) & mask;
    return edges_[at];
  }

  [[nodiscard]] const Step* find(const State& state, Word node, Word value) {
    ++lookups_;
    std::uint64_t target = slot_of(key_of(node, value)).target;
    while ((target & 1U) != 0) {
      target =
          slot_of(key_of(static_cast<Word>(target >> 32U), state[static_cast<Word>(target) >> 1U])).target;
    }
    return std::bit_cast<const Step*>(target);
  }

  const Step& run_step(State& state, Address thread);
  const Step& run_function(State& state, Index function, Word argument);
  const Step& keep(const Step& step, std::uint64_t key, std::span<const Change> inputs);
  Edge& add(std::uint64_t key);
  void tidy();
  void resize(std::size_t slots);

  const ir::Program& program_;
  Machine machine_;
  std::vector<Edge> edges_;
  unsigned shift_ = 0;
  std::size_t edge_count_ = 0;
  std::size_t leaf_bytes_ = 0;
  std::uint64_t lookups_ = 0;
  std::uint64_t misses_ = 0;
  std::uint64_t paused_until_ = 0;  ///< Nothing is kept before this many lookups.
  bool is_dirty_ = false;
  std::pmr::monotonic_buffer_resource kept_;
  std::vector<std::byte> recent_buffer_;
  std::pmr::monotonic_buffer_resource recent_;
};

}  // namespace heddle
