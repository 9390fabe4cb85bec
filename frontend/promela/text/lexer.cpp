#include "frontend/promela/text/lexer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <string_view>
#include <utility>

#include "frontend/base/diagnostic.hpp"
#include "frontend/base/text.hpp"

namespace heddle::promela {
namespace {

constexpr auto long_symbols =
    std::to_array<std::string_view>({"<->", "::", "->", "--", "++", "<<", ">>", "<=", ">=", "==", "!=", "!!",
                                     "??", "&&", "||", "..", "<>", "/\\", "\\/"});
constexpr std::string_view short_symbols = "(){}[];:,.=<>+-*/%&|^~!?@";

bool is_in_name(char c) { return is_letter(c) || is_digit(c); }

class Lexer {
 public:
  explicit Lexer(const Preprocessed& text) : pieces_(text.pieces), text_(text.text) {}

  std::vector<Token> run() {
    std::vector<Token> tokens;
    for (bool starts_line = true; at_ < text_.size();) {
      if (text_[at_] == ' ' || text_[at_] == '\n') {
        starts_line = text_[at_++] == '\n' || starts_line;
      } else {
        tokens.push_back(next());
        tokens.back().starts_line = std::exchange(starts_line, false);
      }
    }
    return tokens;
  }

 private:
  [[nodiscard]] Place place_of_byte(std::size_t at) const {
    const Preprocessed::Piece& piece =
        *std::prev(std::ranges::upper_bound(pieces_, at, {}, &Preprocessed::Piece::start));
    if (!piece.is_verbatim) return piece.place;
    const auto skipped = static_cast<std::uint32_t>(at - piece.start);
    const std::uint32_t begin = std::min(piece.place.begin + skipped, piece.place.end);
    return {piece.place.line, piece.place.column + skipped, begin, std::min(begin + 1, piece.place.end)};
  }

  Token take(Token::Kind kind, std::size_t length) {
    Place place = place_of_byte(at_);
    const Place last = place_of_byte(at_ + length - 1);
    if (last.line == place.line && last.end > place.end) place.end = last.end;
    at_ += length;
    return {.kind = kind,
            .text = std::string(text_.substr(at_ - length, length)),
            .place = place,
            .origin = place};
  }

  Token next() {
    const std::string_view rest = text_.substr(at_);
    const auto length_while = [&](auto fits) {
      return static_cast<std::size_t>(std::ranges::find_if_not(rest, fits) - rest.begin());
    };
    if (is_digit(rest.front())) return number(length_while(is_in_name));
    if (is_in_name(rest.front())) return take(Token::Kind::Name, length_while(is_in_name));
    if (rest.front() == '"' || rest.front() == '\'') return literal(rest);
    for (const std::string_view symbol : long_symbols) {
      if (rest.starts_with(symbol)) return take(Token::Kind::Symbol, symbol.size());
    }
    if (short_symbols.find(rest.front()) != std::string_view::npos) return take(Token::Kind::Symbol, 1);
    if (rest.starts_with("\u00A0"))
      throw InputError(place_of_byte(at_), "this is a non-breaking space; type a plain one");
    throw InputError(place_of_byte(at_), "this character has no meaning in Promela");
  }

  // As in Spin, a number up to 2^32 - 1 wraps, and a leading 0 does not make it octal.
  Token number(std::size_t length) {
    Token token = take(Token::Kind::Number, length);
    if (!std::ranges::all_of(token.text, is_digit))
      throw InputError(token.place,
                       fmt::format("`{}` is no number; Promela has only decimal digits", token.text));
    std::uint32_t value = 0;
    if (std::from_chars(token.text.data(), token.text.data() + length, value).ec != std::errc())
      throw InputError(token.place, "this number does not fit in 32 bits");
    token.number = static_cast<std::int32_t>(value);
    return token;
  }

  Token literal(std::string_view rest) {
    std::size_t end = 1;
    while (end < rest.size() && rest[end] != rest.front() && rest[end] != '\n')
      end += rest[end] == '\\' ? 2 : 1;
    if (end >= rest.size() || rest[end] != rest.front())
      throw InputError(place_of_byte(at_), "this quote is not closed on its line");
    if (rest.front() == '"') return take(Token::Kind::String, end + 1);
    Token token = take(Token::Kind::Number, end + 1);
    const std::string character = unquoted(token.text);
    if (character.size() != 1) throw InputError(token.place, "single quotes hold one ASCII character");
    token.number = static_cast<unsigned char>(character.front());
    return token;
  }

  const std::vector<Preprocessed::Piece>& pieces_;
  std::string_view text_;
  std::size_t at_ = 0;
};

}  // namespace

std::vector<Token> tokens_of(const Preprocessed& text, const Source& source) {
  std::vector<Token> tokens = Lexer(text).run();
  const Place end = tokens.empty() ? source.place_of_line(1) : tokens.back().place;
  tokens.push_back({.place = end, .origin = end, .starts_line = true});
  return tokens;
}

std::string unquoted(const std::string& literal) {
  constexpr std::string_view letters = "nrtf";
  constexpr std::string_view meanings = "\n\r\t\f";
  std::string text;
  for (std::size_t at = 1; at + 1 < literal.size(); ++at) {
    const std::size_t escape = literal[at] == '\\' ? letters.find(literal[++at]) : std::string_view::npos;
    text += escape == std::string_view::npos ? literal[at] : meanings[escape];
  }
  return text;
}

}  // namespace heddle::promela
