#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/base/place.hpp"

namespace heddle {

/// The text of a model: valid UTF-8, with no byte order mark, and with every line ended by `\n` alone. It is
/// one file, and any further ones that belong to the model. Workers may share it once those are added.
class Source {
 public:
  static constexpr std::size_t max_bytes = std::size_t{4} << 20U;

  /// Throws `InputError` if there are too many bytes, or `decode_text` refuses them.
  Source(std::string name, std::string bytes);
  /// Throws `InputError` also if the file cannot be read.
  [[nodiscard]] static Source read(const std::filesystem::path& path);

  /// Adds a file that has no further ones. Throws `InputError` if all together are too long.
  void add(Source file);
  /// In the order in which they were added.
  [[nodiscard]] const std::vector<Source>& further_files() const { return further_; }

  // These know all files.
  [[nodiscard]] const Source& file_of(Place place) const;
  [[nodiscard]] std::string_view slice(Place place) const;
  /// The line on which a place begins.
  [[nodiscard]] std::string_view line(Place place) const { return file_of(place).line(place.line); }

  // These concern this file alone.
  /// What its places add to offsets into its text.
  [[nodiscard]] std::uint32_t first_offset() const { return first_offset_; }
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::string& text() const { return text_; }
  /// The bytes as they were given, with their byte order mark and their own line ends.
  [[nodiscard]] const std::string& original() const { return original_; }
  [[nodiscard]] std::uint32_t line_count() const { return static_cast<std::uint32_t>(line_starts_.size()); }
  /// The line with this number, from 1, without its end. Empty if there is none.
  [[nodiscard]] std::string_view line(std::uint32_t number) const;
  /// The whole of a line, which it must have.
  [[nodiscard]] Place place_of_line(std::uint32_t number) const;

 private:
  std::string name_;
  std::string original_;
  std::string text_;
  std::vector<std::uint32_t> line_starts_;
  std::uint32_t first_offset_ = 0;
  std::vector<Source> further_;
};

}  // namespace heddle
