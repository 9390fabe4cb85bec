#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "checker/history/history.hpp"

namespace heddle::history {

/// The deepest that brackets may nest, in any format.
inline constexpr std::size_t max_nesting = 200;

/// A piece of EDN or JSON.
struct Datum {
  enum class Kind : std::uint8_t { Integer, Atom, String, Sequence, Set, Map, Tagged };

  Kind kind = Kind::Atom;
  std::int64_t integer = 0;
  /// Of an atom, its one spelling, such as `:ok`, `nil` or `1.5`; of a string, its content; else the tag.
  std::string text;
  std::vector<Datum> items;  ///< Those of a map are keys and values in turn. A tag has one.

  [[nodiscard]] bool is(std::string_view atom) const { return kind == Kind::Atom && text == atom; }
  [[nodiscard]] bool is_pair() const { return kind == Kind::Sequence && items.size() == 2; }
  [[nodiscard]] bool is_collection() const { return kind >= Kind::Sequence; }
  /// A keyword, a symbol or a string, as a bare word.
  [[nodiscard]] std::string_view word() const {
    return std::string_view(text).substr(text.starts_with(':') ? 1 : 0);
  }
};

/// Equal data have equal spellings, and others do not.
[[nodiscard]] std::string spell(const Datum& datum);
/// For a datum that will be compared with others. Refuses one that was not UTF-8 in the file.
[[nodiscard]] Value value_of(const Datum& datum, Symbols& symbols, std::uint32_t line);
/// For the name of a process, which is only shown.
[[nodiscard]] std::uint32_t label_of(const Datum& datum, Symbols& symbols);

/// Throws `InputError` for a line of the file.
[[noreturn]] void refuse(std::uint32_t line, const std::string& message);
/// The beginning of a user's text, fit for a message.
[[nodiscard]] std::string quote(std::string_view text);

[[nodiscard]] bool equal_but_for_case(std::string_view one, std::string_view other);

/// Points each of `found` at the value that a map has under the name at the same position, or at nothing.
/// Refuses a name that is there twice, or in other letter case.
void find_fields(Datum& map, std::span<const std::string_view> names, std::span<Datum*> found,
                 std::uint32_t line);

/// The length of the colour code, unusual space or character of no width that begins the text, or 0.
[[nodiscard]] std::size_t invisible_prefix(std::string_view text);

}  // namespace heddle::history
