#include "checker/history/formats/keys.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace heddle::history {
namespace {

bool has_pair(const Event& event) { return event.value && event.value->is_pair(); }

bool has_key_field(const Exchange& exchange) {
  return exchange.invoke->key || (exchange.ok != nullptr && exchange.ok->key);
}

/// A read that never returned has no effect, so it does not matter which key it had.
bool is_idle(const Exchange& exchange) {
  return exchange.ok == nullptr && (exchange.action == Action::Read || exchange.action == Action::ReadAll ||
                                    exchange.action == Action::Contains);
}

/// Whether a call with this pair makes sense only if the pair is a key and a value.
bool shows_key(Type type, Action action, const Datum& pair) {
  const Datum& first = pair.items.front();
  const Datum& second = pair.items.back();
  if (returns_value(action)) return second.is("nil");
  if (action == Action::Cas) return second.is_pair() && !first.is_pair() && !first.is("nil");
  return type == Type::Mutex || type == Type::Counter || type == Type::PriorityQueue ||
         action == Action::Append;
}

bool guess_keys(Type type, std::span<const Exchange> exchanges) {
  const Event* with = nullptr;
  const Event* without = nullptr;
  const Event* filled_read = nullptr;
  const auto note = [](const Event*& first, const Event* event) { first = first == nullptr ? event : first; };
  for (const Exchange& exchange : exchanges) {
    const Event& invoke = *exchange.invoke;
    if (has_key_field(exchange) || !invoke.value || !invoke.value->is_pair()) {
      if (!is_idle(exchange)) note(without, &invoke);
    } else if (shows_key(type, exchange.action, *invoke.value)) {
      note(with, &invoke);
    } else if (returns_value(exchange.action)) {
      note(filled_read, &invoke);
    }
    if (!is_idle(exchange) && !has_pair(exchange.source())) note(without, &exchange.source());
  }
  constexpr std::string_view advice = "give --keyed yes if each value is [key value], or else --keyed no";
  if (with != nullptr && without != nullptr) {
    refuse(without->line,
           fmt::format("this value has no key, but that on line {} seems to; {}", with->line, advice));
  }
  if (with == nullptr && without == nullptr && filled_read != nullptr) {
    refuse(filled_read->line,
           fmt::format("every value is a pair, which may or may not hold a key; {}", advice));
  }
  return with != nullptr;
}

}  // namespace

bool find_keys(Type type, std::span<Exchange> exchanges, Keyed keyed) {
  if (keyed == Keyed::No || (keyed == Keyed::Auto && !guess_keys(type, exchanges))) return false;
  for (Exchange& exchange : exchanges) {
    exchange.holds_key = !has_key_field(exchange) && (!is_idle(exchange) || has_pair(exchange.source()));
  }
  return true;
}

bool has_only_pairs(std::span<const Exchange> exchanges) {
  return !exchanges.empty() && std::ranges::all_of(exchanges, [](const Exchange& exchange) {
    if (exchange.ok == nullptr && returns_value(exchange.action)) return true;
    return !has_key_field(exchange) && has_pair(exchange.source());
  });
}

}  // namespace heddle::history
