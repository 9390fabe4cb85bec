#include "frontend/heddle/syntax/lexer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "frontend/base/text.hpp"

namespace heddle::syntax {
namespace {

constexpr auto keywords = std::to_array<std::string_view>(
    {"atomic",       "bool",   "break",       "const", "continue", "delete",   "do",     "else",  "enum",
     "false",        "for",    "if",          "int",   "new",      "null",     "return", "spawn", "struct",
     "synchronized", "thread", "transaction", "true",  "void",     "volatile", "while",  "with"});

// Longest first. Some belong only to other languages: the parser says what to write instead.
constexpr auto symbols = std::to_array<std::string_view>(
    {"<<=", ">>=", ">>>", "===", "!==", "==", "!=", "<=", ">=", "&&", "||", "<<", ">>",
     "++",  "--",  "+=",  "-=",  "*=",  "/=", "%=", "&=", "|=", "^=", ":=", "->", "..",
     "(",   ")",   "[",   "]",   "{",   "}",  ",",  ";",  ":",  ".",  "?",  "=",  "<",
     ">",   "+",   "-",   "*",   "/",   "%",  "!",  "~",  "&",  "|",  "^",  "@"});

/// A character from a slide or a word processor, and what was meant.
struct LookAlike {
  std::string_view pasted;
  std::string_view meant;
};

constexpr auto look_alikes = std::to_array<LookAlike>(
    {{"≠", "!="},     {"≤", "<="},         {"≥", ">="},        {"−", "-"},  {"–", "-"},      {"—", "-"},
     {"×", "*"},      {"÷", "/"},          {"∧", "&&"},        {"∨", "||"}, {"¬", "!"},      {"→", "->"},
     {"⇒", "->"},     {"←", "="},          {"≔", "="},         {"∥", "||"}, {"‖", "||"},     {"…", ".."},
     {"；", ";"},     {"，", ","},         {"（", "("},        {"）", ")"}, {"∀", "forall"}, {"∃", "exists"},
     {"□", "always"}, {"◇", "eventually"}, {"◊", "eventually"}});

constexpr auto blanks = std::to_array<std::string_view>({" ", "\t", "\n", "\f", "\v", "\u00A0"});
constexpr auto odd_quotes = std::to_array<std::string_view>({"“", "”", "„", "‘", "’", "«", "»", "'"});

bool continues_character(char c) { return (static_cast<unsigned char>(c) & 0xC0U) == 0x80; }

class Lexer {
 public:
  Lexer(const Source& source, Diagnostics& diagnostics)
      : text_(source.text()),
        first_offset_(source.first_offset()),
        file_(source.line_at(1).file),
        diagnostics_(&diagnostics) {}

  std::vector<Token> run() {
    while (!rest().empty()) {
      start_ = here_;
      scan();
    }
    start_ = here_;
    add(TokenKind::End);
    return std::move(tokens_);
  }

 private:
  [[nodiscard]] std::string_view rest() const { return text_.substr(here_.begin); }
  [[nodiscard]] char peek(std::size_t ahead = 0) const {
    return ahead < rest().size() ? rest()[ahead] : '\n';
  }
  [[nodiscard]] std::string_view scanned() const {
    return text_.substr(start_.begin, here_.begin - start_.begin);
  }
  [[nodiscard]] Place place() const {
    return {.line = {start_.line.number, file_},
            .column = start_.column,
            .begin = first_offset_ + start_.begin,
            .end = first_offset_ + here_.begin};
  }

  void advance(std::size_t bytes) {
    for (const char c : rest().substr(0, bytes)) {
      ++here_.begin;
      if (c == '\n') {
        ++here_.line.number;
        here_.column = 1;
      } else if (!continues_character(c)) {
        ++here_.column;
      }
    }
  }

  void advance_character() {
    advance(1);
    while (continues_character(peek())) advance(1);
  }

  bool accept(std::string_view text) {
    if (peek() != text.front() || !rest().starts_with(text)) return false;
    advance(text.size());
    return true;
  }

  bool accept_any(std::span<const std::string_view> texts) {
    return std::ranges::any_of(texts, [&](std::string_view text) { return accept(text); });
  }

  void add(TokenKind kind) { tokens_.push_back({.kind = kind, .text = scanned(), .place = place()}); }

  void refuse(std::string message) {
    diagnostics_->add(place(), std::move(message));
    add(TokenKind::Invalid);
  }

  void scan() {
    if (accept_any(blanks)) return;
    if (accept("//")) {
      advance(rest().find('\n'));
    } else if (accept("/*")) {
      comment();
    } else if (is_letter(peek())) {
      word();
    } else if (is_digit(peek())) {
      number();
    } else if (accept("\"")) {
      string();
    } else if (accept_any(symbols)) {
      add(TokenKind::Symbol);
    } else {
      foreign();
    }
  }

  void comment() {
    const std::size_t length = rest().find("*/");
    if (length == std::string_view::npos) refuse("this comment has no closing `*/`");
    advance(length);
    accept("*/");
  }

  void word() {
    while (is_letter(peek()) || is_digit(peek())) advance(1);
    if (scanned().size() > max_name_length) {
      refuse(fmt::format("this name is too long: the limit is {} characters", max_name_length));
    } else {
      add(std::ranges::binary_search(keywords, scanned()) ? TokenKind::Keyword : TokenKind::Name);
    }
  }

  void number() {
    while (is_letter(peek()) || is_digit(peek()) || (peek() == '.' && is_digit(peek(1)))) advance(1);
    add(TokenKind::Number);
  }

  void string() {
    while (peek() != '\n' && peek() != '"') advance(peek() == '\\' && peek(1) != '\n' ? 2 : 1);
    if (accept("\"")) {
      add(TokenKind::String);
    } else {
      refuse(
          "this string has no closing `\"` on its line; close it on each line, since adjacent strings join");
    }
  }

  /// Text that is not part of the language.
  void foreign() {
    const auto* alike =
        std::ranges::find_if(look_alikes, [&](const LookAlike& one) { return accept(one.pasted); });
    if (alike != look_alikes.end()) {
      refuse(fmt::format("`{}` is not part of the language; write `{}`", alike->pasted, alike->meant));
    } else if (accept_any(odd_quotes)) {
      refuse(fmt::format("`{}` does not start a string; write a plain `\"`", scanned()));
      while (peek() != '\n' && !accept("\"") && !accept_any(odd_quotes)) advance_character();
    } else if (accept("\uFFFD")) {
      refuse("this character is not in UTF-8; outside comments and strings, a model uses only ASCII");
      while (!is_ascii(peek()) || is_letter(peek())) advance_character();
    } else if (accept("#")) {
      diagnostics_->add(
          place(), "there is no preprocessor: a constant is `const N = 3;`, and a comment starts with `//`");
      advance(rest().find('\n'));
    } else {
      const bool ascii = is_ascii(peek());
      advance_character();
      refuse(fmt::format("unexpected character `{}`{}", printable(scanned()),
                         ascii ? "" : "; outside comments and strings, a model uses only ASCII"));
      while (!is_ascii(peek()) || is_letter(peek())) advance_character();
    }
  }

  std::string_view text_;
  std::uint32_t first_offset_;
  const std::string* file_;
  Diagnostics* diagnostics_;
  Place here_{.line = 1, .column = 1};
  Place start_;
  std::vector<Token> tokens_;
};

static_assert(std::ranges::is_sorted(keywords));

}  // namespace

std::string unquote(std::string_view quoted) {
  std::string text;
  bool escaped = false;
  for (const char c : quoted.substr(1, quoted.size() - 2)) {
    if (escaped && c != '"' && c != '\\') text += '\\';
    escaped = c == '\\' && !escaped;
    if (!escaped) text += c;
  }
  return text;
}

std::vector<Token> tokenise(const Source& source, Diagnostics& diagnostics) {
  return Lexer(source, diagnostics).run();
}

}  // namespace heddle::syntax
