#pragma once

#include <vector>

#include "checker/machine/system.hpp"

namespace heddle::weak_memory {

/// A *signal* is a buffered write that another thread may see without a race. Under `pso` it can pass the
/// writes before it, and so show that those are late. This tells where a thread gives none before its next
/// fence.
class Signals {
 public:
  explicit Signals(const System& system);

  [[nodiscard]] bool may_come_before_fence(const Stack& stack) const;

 private:
  /// What may happen from a site on, within its function and before any fence.
  struct Outlook {
    bool signals = false;
    bool returns = false;

    void operator|=(Outlook other) { *this = {signals || other.signals, returns || other.returns}; }
    friend bool operator==(Outlook, Outlook) = default;
  };

  [[nodiscard]] Outlook known(const Site* site) const { return outlooks_[system_.code.index_of(site)]; }
  [[nodiscard]] Outlook from_successors(const Site& site) const;
  [[nodiscard]] Outlook after_group(const Site& start) const;

  const System& system_;
  std::vector<Outlook> outlooks_;  ///< By site.
};

}  // namespace heddle::weak_memory
