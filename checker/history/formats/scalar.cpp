#include "checker/history/formats/scalar.hpp"

#include <fmt/core.h>
#include <utf8.h>

#include <algorithm>
#include <ctime>

#include "checker/result/wording.hpp"

namespace heddle::history {
namespace {

bool take_char(std::string_view& text, std::string_view choices) {
  if (text.empty() || choices.find(text.front()) == std::string_view::npos) return false;
  text.remove_prefix(1);
  return true;
}

std::string_view take_digits(std::string_view& text) {
  const auto* const end = std::ranges::find_if(text, [](char c) { return c < '0' || c > '9'; });
  const std::string_view digits(text.begin(), end);
  text.remove_prefix(digits.size());
  return digits;
}

/// The number `digits` * 10^`exponent`. The digits have no zero at either end, so 0 has none.
struct Decimal {
  bool negative = false;
  std::string digits;
  std::int64_t exponent = 0;

  static std::optional<Decimal> parse(std::string_view text) {
    Decimal result{.negative = take_char(text, "-")};
    result.digits = take_digits(text);
    if (result.digits.empty()) return std::nullopt;
    const std::string_view fraction = take_char(text, ".") ? take_digits(text) : "";
    result.digits += fraction;
    if (take_char(text, "eE")) {
      const bool down = text.starts_with('-');
      take_char(text, "+-");
      const auto power = parse_integer<std::int64_t>(take_digits(text));
      if (!power || *power > never / 2) return std::nullopt;
      result.exponent = down ? -*power : *power;
    }
    if (!text.empty()) return std::nullopt;
    const std::size_t kept = result.digits.find_last_not_of('0') + 1;
    if (kept == 0) return Decimal{};
    result.exponent += static_cast<std::int64_t>(result.digits.size() - kept) - std::ssize(fraction);
    result.digits.resize(kept);
    result.digits.erase(0, result.digits.find_first_not_of('0'));
    return result;
  }

  /// With an exponent only if it would take many zeros to do without.
  [[nodiscard]] std::string text() const {
    constexpr std::int64_t most_zeros = 40;
    if (digits.empty()) return "0";
    const std::string sign = negative ? "-" : "";
    const std::int64_t before_point = std::ssize(digits) + exponent;
    if (exponent > most_zeros || before_point < -most_zeros)
      return fmt::format("{}{}e{}", sign, digits, exponent);
    if (exponent >= 0) return sign + digits + std::string(exponent, '0');
    if (before_point <= 0) return sign + "0." + std::string(-before_point, '0') + digits;
    return sign + digits.substr(0, before_point) + '.' + digits.substr(before_point);
  }
};

std::optional<Datum> integer_datum(std::string_view text) {
  const auto number = parse_integer<std::int64_t>(text);
  if (!number) return std::nullopt;
  return Datum{.kind = Datum::Kind::Integer, .integer = *number};
}

std::string edn_character(std::string_view token) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 6> names{{{"\\newline", "\\\n"},
                                                                                {"\\space", "\\ "},
                                                                                {"\\tab", "\\\t"},
                                                                                {"\\return", "\\\r"},
                                                                                {"\\formfeed", "\\\f"},
                                                                                {"\\backspace", "\\\b"}}};
  std::string text = "\\";
  if (unescape_unicode(token, text) != token.size()) text = token;
  for (const auto& [name, plain] : names) {
    if (text == plain) return std::string(name);
  }
  return text;
}

/// An instant of RFC 3339 in UTC, with no zeros at the end of its fraction. EDN lets later parts be missing.
std::optional<std::string> in_utc(std::string_view text) {
  std::array parts{0, 1, 1, 0, 0, 0};
  constexpr std::string_view separators = " --T::";
  for (std::size_t i = 0; i < parts.size() && (i == 0 || take_char(text, separators.substr(i, 1))); ++i) {
    const auto part = parse_integer<std::int16_t>(take_digits(text));
    if (!part) return std::nullopt;
    parts.at(i) = *part;
  }
  std::string_view fraction = take_char(text, ".") ? take_digits(text) : "";
  fraction = fraction.substr(0, fraction.find_last_not_of('0') + 1);
  const int sign = text.starts_with('-') ? -1 : 1;
  if (take_char(text, "+-")) {
    const auto hours = parse_integer<std::int16_t>(take_digits(text));
    const auto minutes = take_char(text, ":") ? parse_integer<std::int16_t>(take_digits(text)) : std::nullopt;
    if (!hours || !minutes) return std::nullopt;
    parts[4] -= sign * (*hours * 60 + *minutes);
  }
  if (!text.empty() && text != "Z") return std::nullopt;
  std::tm time{.tm_sec = parts[5],
               .tm_min = parts[4],
               .tm_hour = parts[3],
               .tm_mday = parts[2],
               .tm_mon = parts[1] - 1,
               .tm_year = parts[0] - 1900};
  timegm(&time);
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}{}{}Z", time.tm_year + 1900, time.tm_mon + 1,
                     time.tm_mday, time.tm_hour, time.tm_min, time.tm_sec, fraction.empty() ? "" : ".",
                     fraction);
}

}  // namespace

Datum edn_atom(std::string_view token) {
  if (token.starts_with(':')) return {.text = std::string(token)};
  if (token.starts_with('\\')) return {.text = edn_character(token)};
  std::string_view number = token.substr(token.starts_with('+') ? 1 : 0);
  const bool is_exact = number.ends_with('M');
  if (is_exact || number.ends_with('N')) number.remove_suffix(1);
  if (auto integer = integer_datum(number); integer && !is_exact) return std::move(*integer);
  const std::optional<Decimal> decimal = Decimal::parse(number);
  if (!decimal) return {.text = std::string(token)};
  const std::string text = decimal->text();
  if (is_exact) return {.text = text + 'M'};
  if (number.find_first_of(".eE") == std::string_view::npos) return {.text = text + 'N'};
  return {.text = text.find_first_of(".e") == std::string::npos ? text + ".0" : text};
}

std::optional<Datum> json_number(std::string_view token) {
  std::string_view rest = token;
  take_char(rest, "-");
  const std::string_view whole = take_digits(rest);
  if (whole.size() > 1 && whole.starts_with('0')) return std::nullopt;
  if (auto integer = integer_datum(token)) return integer;
  if (take_char(rest, ".") && take_digits(rest).empty()) return std::nullopt;
  const std::optional<Decimal> decimal = Decimal::parse(token);
  if (!decimal) return std::nullopt;
  const std::string text = decimal->text();
  return integer_datum(text).value_or(Datum{.text = text});
}

std::string tagged_string(std::string_view tag, std::string text) {
  if (tag == "#inst") return in_utc(text).value_or(text);
  if (tag == "#uuid") {
    for (char& c : text) c = c >= 'A' && c <= 'F' ? static_cast<char>(c - 'A' + 'a') : c;
  }
  return text;
}

std::size_t unescape_unicode(std::string_view text, std::string& out) {
  constexpr std::size_t length = 6;
  std::array<std::uint16_t, 2> units{};
  for (std::size_t count = 1; count <= units.size(); ++count, text.remove_prefix(length)) {
    if (!text.starts_with("\\u") || text.size() < length) return 0;
    const auto unit = parse_integer<std::uint16_t>(text.substr(2, 4), 16);
    if (!unit) return 0;
    units.at(count - 1) = *unit;
    const bool leads = *unit >> 10U == 0xD800U >> 10U;
    const bool trails = *unit >> 10U == 0xDC00U >> 10U;
    if (trails != (count == 2)) return 0;
    if (leads) continue;
    utf8::utf16to8(units.begin(), units.begin() + count, std::back_inserter(out));
    return count * length;
  }
  return 0;
}

std::optional<ExactTime> exact_time(const Datum& number) {
  if (number.kind == Datum::Kind::Integer) return ExactTime{.whole = number.integer};
  constexpr std::size_t half = 18;
  constexpr std::int64_t unit = 1'000'000'000'000'000'000;
  const std::size_t point = number.text.find('.');
  if (number.kind != Datum::Kind::Atom || point == std::string::npos) return std::nullopt;
  std::string places = number.text.substr(point + 1);
  if (places.size() > 2 * half) return std::nullopt;
  places.resize(2 * half, '0');
  const auto whole = parse_integer<std::int64_t>(std::string_view(number.text).substr(0, point));
  const auto high = parse_integer<std::int64_t>(std::string_view(places).substr(0, half));
  const auto low = parse_integer<std::int64_t>(std::string_view(places).substr(half));
  if (!whole || !high || !low || *whole < -never) return std::nullopt;
  if (!number.text.starts_with('-')) return ExactTime{*whole, {*high, *low}};
  return ExactTime{*whole - 1, {unit - *high - (*low > 0 ? 1 : 0), *low > 0 ? unit - *low : 0}};
}

}  // namespace heddle::history
