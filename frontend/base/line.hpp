#pragma once

#include <fmt/core.h>

#include <compare>
#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>

namespace heddle {

/// A line of a model. It prints as `12`, or, in a file that the model imports, as `12 of net.hed`.
struct Line {
  std::uint32_t number = 0;  ///< From 1, within its file. 0 means "nowhere".
  /// From `file_name`. Null in the model's first file.
  const std::string* file = nullptr;

  constexpr Line() = default;
  // NOLINTNEXTLINE(google-explicit-constructor): a bare number is a line of the first file
  constexpr Line(std::uint32_t in_file, const std::string* of = nullptr) : number(in_file), file(of) {}
  constexpr operator std::uint32_t() const { return number; }  // NOLINT(google-explicit-constructor)

  /// One copy of a name, which lasts as long as the process.
  [[nodiscard]] static const std::string* file_name(std::string name);

  /// `12`, or `net.hed:12`.
  [[nodiscard]] std::string label() const;

  // These are templates so that a line beside a number is compared as a number.
  template <std::same_as<Line> Same>
  friend bool operator==(const Same& a, const Same& b) {
    return a.number == b.number && a.file == b.file;
  }
  template <std::same_as<Line> Same>
  friend std::strong_ordering operator<=>(const Same& a, const Same& b) {
    const auto name = [](const Line& line) { return line.file == nullptr ? std::string_view() : *line.file; };
    return a.file == b.file ? a.number <=> b.number : name(a) <=> name(b);
  }

  template <class Json>
  friend void to_json(Json& json, const Line& line) {
    json = line.number;
  }
};

}  // namespace heddle

template <>
struct fmt::formatter<heddle::Line> {
  static constexpr auto parse(format_parse_context& context) { return context.begin(); }
  /// Not inline, or every unit would compile all of fmt's formatting.
  static format_context::iterator format(heddle::Line line, format_context& context);
};
