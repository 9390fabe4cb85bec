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
  enum class Kind : std::uint8_t { Integer, Atom, String, Sequence, Set, Map };

  Kind kind = Kind::Atom;
  std::int64_t integer = 0;
  std::string text;  ///< Of an atom as it is written, such as `:ok` or `nil`; of a string, its content.
  std::vector<Datum> items;  ///< Those of a map are keys and values in turn.

  [[nodiscard]] bool is(std::string_view atom) const { return kind == Kind::Atom && text == atom; }
  [[nodiscard]] bool is_pair() const { return kind == Kind::Sequence && items.size() == 2; }
};

/// Equal data have equal spellings, and others do not.
[[nodiscard]] std::string spell(const Datum& datum);
[[nodiscard]] Value value_of(const Datum& datum, Symbols& symbols);

/// Throws `InputError` for a line of the file.
[[noreturn]] void refuse(std::uint32_t line, const std::string& message);
/// The beginning of a user's text, fit for a message.
[[nodiscard]] std::string quote(std::string_view text);

/// The action that a word names in this type of history. Refuses any other word.
[[nodiscard]] Action action_named(Type type, std::string_view word, std::uint32_t line);
/// Adds an operation, or refuses it if its value makes no sense for the type.
void record(History& history, const Operation& operation);

}  // namespace heddle::history
