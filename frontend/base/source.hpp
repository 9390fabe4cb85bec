#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/base/place.hpp"

namespace heddle {

/// The text of one model: valid UTF-8, with no byte order mark, and with every line ended by `\n` alone.
/// It never changes, so workers may share it.
class Source {
 public:
  static constexpr std::size_t max_bytes = std::size_t{4} << 20U;

  /// Throws `InputError` if there are too many bytes, or `decode_text` refuses them.
  Source(std::string name, std::string bytes);
  /// Throws `InputError` also if the file cannot be read.
  [[nodiscard]] static Source read(const std::filesystem::path& path);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::string& text() const { return text_; }
  /// The bytes as they were given, with their byte order mark and their own line ends.
  [[nodiscard]] const std::string& original() const { return original_; }
  [[nodiscard]] std::uint32_t line_count() const { return static_cast<std::uint32_t>(line_starts_.size()); }
  /// The line with this number, from 1, without its end. Empty if there is none.
  [[nodiscard]] std::string_view line(std::uint32_t number) const;
  [[nodiscard]] std::string_view slice(Place place) const;

 private:
  std::string name_;
  std::string original_;
  std::string text_;
  std::vector<std::size_t> line_starts_;
};

}  // namespace heddle
