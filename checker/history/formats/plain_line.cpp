#include "checker/history/formats/plain_line.hpp"

#include <algorithm>
#include <cstring>

#include "checker/history/formats/record.hpp"

namespace heddle::history {
namespace {

[[gnu::always_inline]] inline bool skip(const char*& at, std::string_view text) {
  if (std::memcmp(at, text.data(), text.size()) != 0) return false;
  at += text.size();
  return true;
}

[[gnu::always_inline]] inline bool skip_key(const char*& at, std::string_view key) {
  if (!skip(at, key)) return false;
  skip(at, " ");
  return true;
}

/// Up to 19 digits, which is what a clock in nanoseconds has.
[[gnu::always_inline]] inline bool read_natural(const char*& at, std::int64_t& result) {
  const char* const first = at;
  std::uint64_t number = 0;
  for (; *at >= '0' && *at <= '9'; ++at) number = number * 10 + static_cast<std::uint64_t>(*at - '0');
  result = static_cast<std::int64_t>(number);
  const auto digits = at - first;
  return digits == 1 || (digits > 1 && digits <= 19 && *first != '0' && number < std::uint64_t{never});
}

/// A bit for each field that a line has. `pair` is a value that is `[old, new]`.
namespace has {
constexpr unsigned op = 1, value = 2, call = 4, ret = 8, process = 16, key = 32, result = 64, pair = 128;
}

struct Labels {
  Value process = nil;
  Value key = nil;
};

[[gnu::always_inline]] inline unsigned natural(const char*& at, std::int64_t& number, unsigned field) {
  return read_natural(at, number) ? field : 0;
}

/// Any field but "op". Gives its bits, or 0.
[[gnu::always_inline]] inline unsigned read_field(const char*& at, Operation& operation, Labels& labels) {
  if (skip_key(at, R"("process":)")) return natural(at, labels.process, has::process);
  if (skip_key(at, R"("value":)")) {
    if (skip(at, "null")) return has::value;
    if (!skip(at, "[")) return natural(at, operation.value, has::value);
    const bool good = read_natural(at, operation.expected) && skip_key(at, ",") &&
                      read_natural(at, operation.value) && skip(at, "]");
    return good ? has::value | has::pair : 0;
  }
  if (skip_key(at, R"("call":)")) return natural(at, operation.call, has::call);
  if (skip_key(at, R"("return":)")) return skip(at, "null") ? has::ret : natural(at, operation.ret, has::ret);
  if (skip_key(at, R"("key":)")) return natural(at, labels.key, has::key);
  if (!skip_key(at, R"("result":)")) return 0;
  operation.result = skip(at, "true");
  return operation.result || skip(at, "false") ? has::result : 0;
}

/// Whether the fields are just those that the action usually has.
bool are_usual(Action action, unsigned fields) {
  constexpr unsigned needed = has::op | has::value | has::call | has::ret;
  fields &= ~(has::process | has::key);
  if (action == Action::Cas) return (fields & ~has::result) == (needed | has::pair);
  const bool is_of_set = action == Action::Add || action == Action::Discard || action == Action::Contains;
  return fields == (is_of_set ? needed | has::result : needed);
}

std::size_t plain_spellings(Type type) {
  if (is_container(type)) return 2;
  return type == Type::Set || type == Type::CasRegister ? 3 : 0;
}

}  // namespace

PlainLines::PlainLines(Type type) : spellings_(spellings(type).first(plain_spellings(type))) {}

bool PlainLines::read_action(const char*& at, Action& action) const {
  if (!skip(at, "\"")) return false;
  for (const Spelling& spelling : spellings_) {
    // The words are so short that a call of `memcmp` would cost more than this loop.
    const auto [rest, end] = std::mismatch(spelling.word.begin(), spelling.word.end(), at);
    if (rest != spelling.word.end() || *end != '"') continue;
    at = end + 1;
    action = spelling.action;
    return true;
  }
  return false;
}

const char* PlainLines::read(const char* at, Operation& operation, Symbols& symbols) const {
  if (!skip(at, "{")) return nullptr;
  unsigned fields = 0;
  Labels labels;
  do {
    unsigned field = 0;
    if (!skip_key(at, R"("op":)")) {
      field = read_field(at, operation, labels);
    } else if (read_action(at, operation.action)) {
      field = has::op;
    }
    if (field == 0 || (fields & field) != 0) return nullptr;
    fields |= field;
  } while (skip_key(at, ","));
  if (!are_usual(operation.action, fields) || operation.ret < operation.call) return nullptr;
  if (!skip(at, "}\n") && !skip(at, "}\r\n")) return nullptr;
  if (labels.process != nil) operation.process = symbols.label(labels.process);
  if (labels.key != nil) operation.key = symbols.label(labels.key);
  if (operation.pending()) {
    operation.result = true;
    if (returns_value(operation.action)) operation.value = nil;
  }
  return at;
}

}  // namespace heddle::history
