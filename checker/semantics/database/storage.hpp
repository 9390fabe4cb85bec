#pragma once

#include <vector>

#include "checker/machine/system.hpp"
#include "checker/semantics/database/session.hpp"
#include "checker/store/interner.hpp"

namespace heddle::database {

/// The words of a state that all sessions share. They are apart so that a step depends on few of them.
enum class Part : std::uint8_t { OfRows, OfLocks, OfCounters, OfHistory };
inline constexpr Index part_count = 4;

/// What those words stand for: 0 is empty, and any other an id. Workers share it.
class Storage {
 public:
  /// `first_word` is the place of its first word among the monitors.
  explicit Storage(Index first_word) : first_word_(first_word) {}

  [[nodiscard]] Address address(const System& system, Part part) const {
    return system.first_monitor + first_word_ + static_cast<Index>(part);
  }
  [[nodiscard]] Words operator[](Word id) const { return id == 0 ? Words{} : contents_[id]; }
  [[nodiscard]] Word intern(Words words) { return words.empty() ? 0 : contents_.intern(words); }
  [[nodiscard]] Word size() const { return contents_.size(); }
  void reclaim() { contents_.reclaim(); }

 private:
  VectorSet contents_;
  Index first_word_;
};

}  // namespace heddle::database
