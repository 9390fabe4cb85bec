#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace heddle {

/// One operation on a timeline. Only the order of the times matters, and equal times overlap.
struct Bar {
  enum class Role : std::uint8_t {
    Operation,
    Stuck,  ///< The operation that cannot be placed.
    Band,   ///< No operation, but a time in which the system was disturbed.
  };

  std::string who;  ///< Printable, as is `what`.
  std::string what;
  std::uint32_t line = 0;  ///< 0 if there is none.
  std::int64_t call = 0;
  std::optional<std::int64_t> ret;  ///< Nothing if it never returns.
  Role role = Role::Operation;
};

[[nodiscard]] std::string_view name(Bar::Role role);

/// One indented row for each bar, in the order given, with time running to the right:
///
///       line 1  Worker[0]  |--|        enq(1)
///       line 7  Worker[1]       |--->  deq
[[nodiscard]] std::string draw_timeline(std::span<const Bar> bars);

}  // namespace heddle
