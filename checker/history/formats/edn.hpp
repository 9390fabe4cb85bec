#pragma once

#include <optional>

#include "checker/history/formats/datum.hpp"

namespace heddle::history {

/// Reads EDN as Clojure prints it. Equal values give equal data, however they are spelt. Throws `InputError`.
class EdnParser {
 public:
  explicit EdnParser(std::string_view text, std::uint32_t line = 1) : text_(text), line_(line) {}

  /// The first character of the next form, past blanks, comments and discarded forms.
  [[nodiscard]] std::optional<char> peek() { return peek(0); }
  /// Steps over the character that `peek` gave.
  void advance() { ++at_; }
  [[nodiscard]] Datum form() { return form(0); }
  /// The text that has not been read.
  [[nodiscard]] std::string_view rest() const { return text_.substr(at_); }
  [[nodiscard]] std::uint32_t line() const { return line_; }

 private:
  std::optional<char> peek(std::size_t depth);
  Datum form(std::size_t depth);
  Datum collection(Datum::Kind kind, char close, std::size_t depth);
  Datum dispatch(std::size_t depth);
  Datum string();
  void escape(std::string& out);
  Datum atom();
  std::string_view token();
  char take();

  std::string_view text_;
  std::size_t at_ = 0;
  std::uint32_t line_;
};

}  // namespace heddle::history
