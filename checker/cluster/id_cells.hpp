#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "checker/machine/system.hpp"

namespace heddle::cluster {

/// The cells of a state that hold ids, which mean nothing in another process.
class IdCells {
 public:
  explicit IdCells(const System& system)
      : system_(system),
        has_values_in_heap_(std::ranges::any_of(system.program.variables, [](const ir::Variable& variable) {
          return !variable.is_global() && variable.type.is_value();
        })) {
    system.for_each_global([&](Index variable, Cell cell) {
      if (const ir::Type type = system.program.variables[variable].type; type.is_value())
        global_values_.emplace_back(cell.address(), type);
    });
  }

  /// Whether they are the same cells in every state.
  [[nodiscard]] bool are_fixed() const {
    return !has_values_in_heap_ && !system_.tables.roles().has_spawns();
  }

  /// Puts `on_thread(id)`, `on_value(type, word)` or `on_monitor(place, word)` into each.
  template <class OnThread, class OnValue, class OnMonitor>
  void replace(State& state, const OnThread& on_thread, const OnValue& on_value,
               const OnMonitor& on_monitor) const {
    system_.for_each_thread(state,
                            [&](Address thread) { state[thread] = on_thread(ThreadId(state[thread])); });
    for (Address cell = system_.first_monitor; cell < system_.first_starter; ++cell)
      state[cell] = on_monitor(cell - system_.first_monitor, state[cell]);
    for (const auto& [address, type] : global_values_) state[address] = on_value(type, state[address]);
    if (!has_values_in_heap_) return;
    system_.for_each_object(state, [&](Address object) {
      const Word size = system_.layout_of(state[object]).size(&state[object]);
      system_.for_each_cell(object, state[object], size, [&](Index variable, Cell cell) {
        state[cell.address()] = on_value(system_.program.variables[variable].type, state[cell.address()]);
      });
    });
  }

 private:
  const System& system_;
  std::vector<std::pair<Address, ir::Type>> global_values_;
  bool has_values_in_heap_;
};

}  // namespace heddle::cluster
