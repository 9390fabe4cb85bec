#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "checker/report/report.hpp"
#include "frontend/base/source.hpp"

namespace heddle::grader {

/// A line `// expect: COMMAND FLAGS => WANTED`.
struct Expectation {
  std::uint32_t line = 0;
  std::vector<std::string> arguments;  ///< The command, then its flags.
  std::string wanted;

  /// Whether this verdict or kind of violation is among those wanted.
  [[nodiscard]] bool accepts(const std::string& answer) const;
  /// What a command gave in place of what is wanted, or nothing if it agrees.
  [[nodiscard]] std::optional<std::string> mismatch(const Summary& found) const;
  /// The command and its flags, as one text.
  [[nodiscard]] std::string command() const;
};

/// Throws `InputError` for a line that is nearly one.
[[nodiscard]] std::vector<Expectation> expectations_in(const Source& source);

}  // namespace heddle::grader
