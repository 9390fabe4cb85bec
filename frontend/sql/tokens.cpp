#include "frontend/sql/tokens.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "frontend/base/text.hpp"

namespace heddle::sql {
namespace {

/// The words that PostgreSQL 15 does not take as the name of a table or a column.
constexpr std::string_view reserved_words =
    " all analyse analyze and any array as asc asymmetric authorization binary both case cast check collate"
    " collation column concurrently constraint create cross current_catalog current_date current_role"
    " current_schema current_time current_timestamp current_user default deferrable desc distinct do else end"
    " except false fetch for foreign freeze from full grant group having ilike in initially inner intersect "
    "into"
    " is isnull join lateral leading left like limit localtime localtimestamp natural not notnull null "
    "offset on"
    " only or order outer overlaps placing primary references returning right select session_user similar "
    "some"
    " symmetric table tablesample then to trailing true union unique user using variadic verbose when where"
    " window with ";

struct Unsupported {
  std::string_view token;
  std::string_view message;
};

constexpr auto unsupported = std::to_array<Unsupported>({
    {"references", "foreign keys are not supported; leave this out, and state the rule as an `invariant`"},
    {"foreign", "foreign keys are not supported; leave this out, and state the rule as an `invariant`"},
    {"exclude", "exclusion constraints are not supported"},
    {"deferrable", "deferred constraints are not supported"},
    {"generated", "generated columns are not supported; for a counter, use `serial`"},
    {"group", "`GROUP BY` is not supported"},
    {"having", "`HAVING` is not supported"},
    {"distinct", "`DISTINCT` is not supported"},
    {"offset", "`OFFSET` is not supported"},
    {"fetch", "`FETCH` is not supported; write `LIMIT`"},
    {"union", "`UNION` is not supported"},
    {"intersect", "`INTERSECT` is not supported"},
    {"except", "`EXCEPT` is not supported"},
    {"with", "`WITH` is not supported"},
    {"left", "outer joins are not supported"},
    {"right", "outer joins are not supported"},
    {"full", "outer joins are not supported"},
    {"natural", "`NATURAL JOIN` is not supported; write `JOIN ... ON`"},
    {"using", "`USING` is not supported"},
    {"lateral", "`LATERAL` is not supported"},
    {"over", "window functions are not supported"},
    {"filter", "`FILTER` is not supported"},
    {"like", "`LIKE` is not supported"},
    {"ilike", "`ILIKE` is not supported"},
    {"any", "`ANY` is not supported; write `IN`"},
    {"all", "`ALL` is not supported"},
    {"array", "arrays are not supported"},
    {"[", "arrays are not supported"},
    {"cast", "casts are not supported"},
    {"::", "casts are not supported"},
    {"||", "operations on text are not supported"},
    {"index", "an index changes no result; leave it out, or put `UNIQUE` into the table"},
    {"set", "a level is written outside the SQL, as in `transaction (repeatable_read) { }`"},
    {"merge", "`MERGE` is not supported"},
    {"alter", "`ALTER` is not supported"},
    {"drop", "`DROP` is not supported"},
    {"truncate", "`TRUNCATE` is not supported"},
    {"lock", "table locks are not supported"},
    {"savepoint", "savepoints are not supported"},
    {"begin", "a transaction is written `transaction { }`, outside the SQL"},
    {"start", "a transaction is written `transaction { }`, outside the SQL"},
    {"commit", "a transaction commits at the end of its block"},
    {"rollback", "write `rollback;` outside the SQL"},
    {"==", "in SQL, equality is written `=`"},
    {"$", "a parameter is written `:name`"},
    {"?", "a parameter is written `:name`"},
});

/// PostgreSQL cuts a longer name short.
constexpr std::size_t longest_name = 63;

class Scanner {
 public:
  explicit Scanner(std::string_view text) : text_(text) {}

  std::vector<Token> run() {
    for (; at_ < text_.size(); start_ = at_) scan();
    add(Token::Kind::End, "");
    return std::move(tokens_);
  }

 private:
  [[nodiscard]] char peek(std::size_t ahead = 0) const {
    return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
  }
  [[nodiscard]] std::string scanned() const { return std::string(text_.substr(start_, at_ - start_)); }
  [[noreturn]] void refuse(const std::string& message) const { throw Refusal({start_, at_}, message); }
  void add(Token::Kind kind, std::string text) { tokens_.push_back({kind, std::move(text), {start_, at_}}); }

  bool accept(std::string_view text) {
    if (!text_.substr(at_).starts_with(text)) return false;
    at_ += text.size();
    return true;
  }

  void skip_word() {
    while (is_letter(peek()) || is_digit(peek())) ++at_;
  }

  /// Comments nest.
  void skip_comment() {
    for (std::size_t depth = 1; depth > 0;) {
      if (at_ == text_.size()) refuse("this comment has no closing `*/`");
      if (accept("/*")) {
        ++depth;
      } else if (accept("*/")) {
        --depth;
      } else {
        ++at_;
      }
    }
  }

  void scan() {
    if (accept(" ") || accept("\t")) return;
    if (accept("\u00A0")) refuse("this is a non-breaking space; type a plain one");
    if (accept("--")) refuse("the text of a statement is one line, so `--` would hide all the rest");
    if (accept("/*")) {
      skip_comment();
    } else if (is_letter(peek())) {
      skip_word();
      std::string word = scanned();
      for (char& c : word) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
      add_name(Token::Kind::Word, std::move(word));
    } else if (is_digit(peek())) {
      do skip_word();
      while (accept("."));
      add(Token::Kind::Number, scanned());
    } else if (accept("'")) {
      add(Token::Kind::Text, quoted("'"));
    } else if (accept("\"")) {
      add_name(Token::Kind::Quoted, quoted("\""));
    } else if (peek() == ':' && is_letter(peek(1))) {
      for (accept(":"), skip_word(); peek() == '.' && is_letter(peek(1)); skip_word()) ++at_;
      add(Token::Kind::Parameter, scanned().substr(1));
    } else {
      symbol();
    }
  }

  void add_name(Token::Kind kind, std::string name) {
    if (name.empty() || name.size() > longest_name)
      refuse(fmt::format("a name in SQL has from 1 to {} bytes", longest_name));
    add(kind, std::move(name));
  }

  std::string quoted(std::string_view quote) {
    for (std::string text;; text += quote) {
      const std::size_t end = text_.find(quote, at_);
      if (end == std::string_view::npos) refuse("this quote is never closed");
      text += text_.substr(at_, end - at_);
      at_ = end + 1;
      if (!accept(quote)) return text;
    }
  }

  void symbol() {
    if (!accept("<>") && !accept("!=") && !accept("<=") && !accept(">=") && !accept("::") && !accept("||") &&
        !accept("==")) {
      do ++at_;
      while ((static_cast<unsigned char>(peek()) & 0xC0U) == 0x80);
    }
    add(Token::Kind::Symbol, scanned());
  }

  std::string_view text_;
  std::size_t start_ = 0;
  std::size_t at_ = 0;
  std::vector<Token> tokens_;
};

}  // namespace

std::vector<Token> tokenise(std::string_view text) { return Scanner(text).run(); }

const Token& Tokens::peek(std::size_t ahead) const {
  return (*all_)[std::min(position_ + ahead, all_->size() - 1)];
}

bool Tokens::at(std::string_view text, std::size_t ahead) const {
  const Token& token = peek(ahead);
  return (token.kind == Token::Kind::Word || token.kind == Token::Kind::Symbol) && token.text == text;
}

bool Tokens::at_name(std::size_t ahead) const {
  const Token& token = peek(ahead);
  if (token.kind != Token::Kind::Word) return token.kind == Token::Kind::Quoted;
  return reserved_words.find(" " + token.text + " ") == std::string_view::npos;
}

const Token& Tokens::take() {
  const Token& token = peek();
  if (token.kind != Token::Kind::End) ++position_;
  return token;
}

bool Tokens::accept(std::string_view text) {
  if (!at(text)) return false;
  take();
  return true;
}

void Tokens::expect(std::string_view text) {
  if (accept(text)) return;
  std::string shown(text);
  for (char& c : shown) c = is_letter(c) ? static_cast<char>(c - 'a' + 'A') : c;
  fail_expecting("`" + shown + "`");
}

const Token& Tokens::expect_name(std::string_view what) {
  if (at_name()) return take();
  if (peek().kind != Token::Kind::Word) fail_expecting(what);
  refuse_unsupported();
  throw Refusal(peek().span,
                fmt::format("expected {}, but `{}` is a reserved word of SQL", what, peek().text));
}

void Tokens::refuse_unsupported() const {
  for (const Unsupported& each : unsupported) {
    if (at(each.token)) throw Refusal(peek().span, std::string(each.message));
  }
}

void Tokens::fail_expecting(std::string_view what) const {
  refuse_unsupported();
  const Token& found = peek();
  if (found.kind == Token::Kind::End)
    throw Refusal(found.span, fmt::format("expected {}, but the SQL ends", what));
  throw Refusal(found.span,
                fmt::format("expected {}, but found `{}`", what, printable(found.text.substr(0, 40))));
}

}  // namespace heddle::sql
