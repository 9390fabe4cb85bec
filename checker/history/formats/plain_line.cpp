#include "checker/history/formats/plain_line.hpp"

#include <cstring>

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

}  // namespace

PlainLines::PlainLines(Type type)
    : spellings_(spellings(type).first(is_container(type) || type == Type::CasRegister ? 2 : 0)) {}

bool PlainLines::read_action(const char*& at, Action& action) const {
  if (!skip(at, "\"")) return false;
  for (const Spelling& spelling : spellings_) {
    if (at[spelling.word.size()] != '"' || !skip(at, spelling.word)) continue;
    ++at;
    action = spelling.action;
    return true;
  }
  return false;
}

const char* PlainLines::read(const char* at, Operation& operation, Symbols& symbols) const {
  if (!skip(at, "{")) return nullptr;
  constexpr unsigned fields = 5;
  unsigned seen = 0;
  Value process = 0;
  for (unsigned i = 0; i < fields; ++i) {
    if (i > 0 && !skip_key(at, ",")) return nullptr;
    bool good = false;
    if (skip_key(at, R"("process":)")) {
      seen |= 1U;
      good = read_natural(at, process);
    } else if (skip_key(at, R"("op":)")) {
      seen |= 2U;
      good = read_action(at, operation.action);
    } else if (skip_key(at, R"("value":)")) {
      seen |= 4U;
      good = skip(at, "null") || read_natural(at, operation.value);
    } else if (skip_key(at, R"("call":)")) {
      seen |= 8U;
      good = read_natural(at, operation.call);
    } else if (skip_key(at, R"("return":)")) {
      seen |= 16U;
      good = skip(at, "null") || read_natural(at, operation.ret);
    }
    if (!good) return nullptr;
  }
  if (seen != (1U << fields) - 1 || operation.ret < operation.call) return nullptr;
  if (!skip(at, "}\n") && !skip(at, "}\r\n")) return nullptr;
  operation.process = symbols.label(process);
  if (operation.pending() && (operation.action == Action::Remove || operation.action == Action::Read))
    operation.value = nil;
  return at;
}

}  // namespace heddle::history
