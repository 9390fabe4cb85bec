#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <vector>

#include "checker/machine/step_context.hpp"
#include "checker/semantics/weak_memory/signals.hpp"

namespace heddle::weak_memory {

/// What the store buffers of all workers share.
struct Common {
  /// By cell of a global: whether a write that repeats the newest buffered one can change nothing. It does
  /// not depend on the reductions, so that every system of a program has the same buffers.
  std::vector<bool> drops_repeats;
  std::atomic<Index> overflowing_site{ir::no_index};

  void note_overflow(Index site) {
    for (Index known = overflowing_site;
         site < known && !overflowing_site.compare_exchange_weak(known, site);) {
    }
  }
};

/// Runs the reads and writes of the thread that takes a step, makes it wait at fences, and drains its buffer.
class StoreBuffer final : public Extension {
 public:
  StoreBuffer(StepContext& context, Common& common);

  [[nodiscard]] std::optional<ir::Mover> mover(const Site& site) override;
  [[nodiscard]] std::optional<Flow> execute(const Site& site) override;
  [[nodiscard]] Drains drains() override;
  [[nodiscard]] Flow drain(std::size_t way) override;

 private:
  /// What becomes of a Store.
  enum class Fate : std::uint8_t {
    Unbuffered,  ///< It is part of an action or transaction that began with a fence, or it faults.
    Spared,      ///< Nobody could tell that it is late, so a reduction drains it at once.
    Repeats,
    Overflows,
    Waits,
  };

  [[nodiscard]] bool must_wait(const Site& site);
  [[nodiscard]] Fate fate_of(const Site& store);
  [[nodiscard]] ir::Mover mover_of_write(const BufferedWrite& write, Fate fate);
  Flow write(const Site& store, Fate fate);
  std::optional<Flow> read(const Site& load);
  void enqueue(const BufferedWrite& write);
  bool move_to_memory(std::size_t position);

  [[nodiscard]] const BufferedWrite* newest(Cell cell) const;
  [[nodiscard]] bool can_drain(std::size_t position) const;
  [[nodiscard]] std::size_t urgent_writes();
  [[nodiscard]] bool has_stopped();

  [[nodiscard]] const por::Usage& usage_of(const BufferedWrite& write) const;
  [[nodiscard]] bool is_private(const BufferedWrite& write);
  [[nodiscard]] bool is_plain(const BufferedWrite& write) const;
  [[nodiscard]] bool is_pledge(const BufferedWrite& write) const;
  [[nodiscard]] bool may_be_passed();

  StepContext& step_;
  const System& system_;
  Common& common_;
  std::vector<BufferedWrite>& buffer_;
  const bool keeps_order_;  ///< Under `tso`.
  /// Fairness needs to know which write is the oldest. Otherwise `pso` sorts them, so that fewer states
  /// differ.
  const bool sorts_;
  /// An `ltl` property is checked, and a thread may rest for ever between any two actions.
  const bool may_rest_;
  std::optional<Signals> signals_;
};

}  // namespace heddle::weak_memory
