#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "checker/result/verdict.hpp"

namespace heddle {

/// How text is to look.
struct Style {
  bool colour = false;
  std::size_t columns = 120;  ///< That a brief story should fit into.
  bool tells_all = false;     ///< Stories are told in full.

  /// `VERIFIED`, `VIOLATED`, ...
  [[nodiscard]] std::string banner(Verdict verdict) const;
  [[nodiscard]] std::string faint(std::string_view text) const;
  /// In one of a few colours, which go round.
  [[nodiscard]] std::string tinted(std::string_view text, std::size_t number) const;
};

/// The text, padded with spaces to at least `width` characters.
[[nodiscard]] std::string padded(std::string_view text, std::size_t width);
[[nodiscard]] std::size_t width_of(std::string_view text);
/// Indented rows of cells, made printable, in columns that line up.
[[nodiscard]] std::string table(const std::vector<std::vector<std::string>>& rows);

}  // namespace heddle
