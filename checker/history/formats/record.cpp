#include "checker/history/formats/record.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace heddle::history {
namespace {

/// With these limits, no sum that a counter can reach overflows.
constexpr Value max_increase = Value{1} << 32U;
constexpr Value max_initial_count = Value{1} << 62U;

bool is_within(const Datum& datum, Value limit) {
  return datum.kind == Datum::Kind::Integer && datum.integer <= limit && datum.integer >= -limit;
}

class Completer {
 public:
  Completer(History& history, Operation operation, Payload payload)
      : history_(history), operation_(operation), payload_(payload) {}

  void run() {
    if (payload_.holds_key) split_key();
    if (!operation_.pending()) take_result();
    if (history_.type == Type::Mutex || (operation_.pending() && returns_value(operation_.action))) {
      record(history_, operation_);
      return;
    }
    if (payload_.value == nullptr) fail("this operation has no `value`");
    if (operation_.action == Action::Drain) {
      record_drain(*payload_.value);
    } else {
      take_value(*payload_.value);
      record(history_, operation_);
    }
  }

 private:
  [[noreturn]] void fail(const std::string& message) const { refuse(payload_.line, message); }
  Value value(const Datum& datum) { return value_of(datum, history_.symbols, payload_.line); }

  void split_key() {
    if (payload_.value == nullptr || !payload_.value->is_pair()) {
      fail("the history has keys, so this value must be [key value]; if it has none, give --keyed no");
    }
    operation_.key = history_.symbols.label(value(payload_.value->items.front()));
    payload_.value = &payload_.value->items.back();
  }

  /// Where the type has no use for a result, it may only confirm the operation.
  void take_result() {
    const Datum* const result = payload_.result;
    const Action action = operation_.action;
    const bool is_of_set = history_.type == Type::Set && action != Action::ReadAll;
    if (result == nullptr || result->is("nil") || equal_but_for_case(result->word(), "ok")) {
      if (action == Action::Contains) fail("a `contains` needs a `result` of true or false");
      operation_.blind = is_of_set;
    } else if (is_of_set || action == Action::Cas) {
      if (!result->is("true") && !result->is("false")) fail("the `result` must be true or false");
      operation_.result = result->is("true");
    } else if (!result->is("true") && !agrees(*result)) {
      fail(fmt::format(
          "the `result` {} contradicts this operation, which counts as having taken effect with its `value`; "
          "leave out one that failed",
          quote(spell(*result))));
    }
  }

  [[nodiscard]] bool agrees(const Datum& result) const {
    if (result.is_collection() && !returns_value(operation_.action))
      return true;  // A database's whole reply.
    if (payload_.value == nullptr) return false;
    if (!result.is("false")) return spell(result) == spell(*payload_.value);
    return returns_value(operation_.action) &&
           (payload_.value->is("false") ||
            (operation_.action == Action::Remove && payload_.value->is("nil")));
  }

  void take_value(const Datum& datum) {
    if (operation_.action == Action::Cas) {
      if (!datum.is_pair()) fail("the value of a cas must be [old new]");
      operation_.expected = value(datum.items.front());
      operation_.value = value(datum.items.back());
    } else if (operation_.action == Action::ReadAll) {
      take_members(datum);
    } else {
      if (operation_.action == Action::Increase && !is_within(datum, max_increase)) {
        fail(fmt::format("a counter adds integers between -2^32 and 2^32, not {}", quote(spell(datum))));
      }
      operation_.value = value(datum);
      if (history_.type == Type::Counter && !is_integer(operation_.value)) {
        fail(fmt::format("a counter holds an integer, not {}", quote(spell(datum))));
      }
    }
  }

  std::vector<Value> values_in(const Datum& list) {
    if (list.kind != Datum::Kind::Sequence && list.kind != Datum::Kind::Set && !list.is("nil")) {
      fail(fmt::format("expected a list of values, not {}", quote(spell(list))));
    }
    std::vector<Value> values;
    values.reserve(list.items.size());
    for (const Datum& item : list.items) values.push_back(value(item));
    return values;
  }

  void take_members(const Datum& list) {
    std::vector<Value> members = values_in(list);
    std::ranges::sort(members);
    if (const auto twice = std::ranges::adjacent_find(members); twice != members.end()) {
      fail(fmt::format("this read has {} twice, which no set can", quote(history_.symbols.text(*twice))));
    }
    operation_.value = std::ssize(history_.member_lists);
    history_.member_lists.push_back(std::move(members));
  }

  void record_drain(const Datum& list) {
    if (history_.type == Type::Queue && list.kind == Datum::Kind::Set && list.items.size() > 1) {
      fail("the drain of a queue must list its values in order, as a vector; a pool takes a set");
    }
    std::vector<Value> values = values_in(list);
    if (std::ranges::count(values, nil) > 0)
      fail("a drain cannot give nil, which stands for an empty removal");
    values.push_back(nil);
    operation_.action = Action::Remove;
    operation_.expected = std::ssize(history_.operations);
    for (const Value removed : values) {
      operation_.value = removed;
      record(history_, operation_);
    }
  }

  History& history_;
  Operation operation_;
  Payload payload_;
};

}  // namespace

Action action_named(Type type, std::string_view word, std::uint32_t line) {
  for (const Spelling& spelling : spellings(type)) {
    if (spelling.word == word) return spelling.action;
  }
  std::vector<std::string_view> words;
  for (const Spelling& spelling : spellings(type)) words.push_back(spelling.word);
  refuse(line, fmt::format("a {} has no operation {}, only {}; is --type right?", name(type), quote(word),
                           fmt::join(words, ", ")));
}

void record(History& history, Operation operation, Payload payload) {
  Completer(history, operation, payload).run();
}

void record(History& history, const Operation& operation) {
  if (!is_integer(operation.value)) {
    if (operation.action == Action::Insert && operation.value == nil) {
      refuse(operation.line, "an insertion needs a value: null and nil stand for an empty removal");
    }
    if (history.type == Type::PriorityQueue && operation.value != nil) {
      refuse(operation.line,
             fmt::format("the values of a priority-queue are integers between -9e18 and 9e18, "
                         "but this is {}",
                         quote(history.symbols.text(operation.value))));
    }
  }
  if (history.operations.size() == max_operations) {
    refuse(operation.line, fmt::format("too many operations: the limit is {}", max_operations));
  }
  if (operation.pending()) ++history.tally.pending;
  history.operations.push_back(operation);
}

// Pending removals are all alike but for their calls, so the first drain of a key can do the work of all.
void expand_pending_drains(History& history) {
  const auto is_drain = [](const Operation& operation) { return operation.action == Action::Drain; };
  if (history.tally.pending == 0 || std::ranges::none_of(history.operations, is_drain)) return;
  struct Leftovers {
    std::int64_t count = 0;
    Operation first_drain{.call = never};
  };
  std::map<std::uint32_t, Leftovers> by_key;
  for (Operation& operation : history.operations) {
    Leftovers& left = by_key[operation.key];
    if (is_drain(operation)) {
      operation.action = Action::Remove;
      if (operation.call < left.first_drain.call) left.first_drain = operation;
    }
    if (operation.action == Action::Insert) ++left.count;
    if (operation.action == Action::Remove && operation.value != nil) --left.count;
  }
  for (const auto& [key, left] : by_key) {
    if (left.first_drain.call == never) continue;
    for (std::int64_t i = 1; i < left.count; ++i) record(history, left.first_drain);
  }
}

void set_initial(History& history, const Datum& datum) {
  if (history.type != Type::CasRegister && history.type != Type::Kv && history.type != Type::Counter) {
    refuse(0, "only a cas-register, a kv or a counter has one");
  }
  if (history.type == Type::Counter && !is_within(datum, max_initial_count)) {
    refuse(0, "a counter starts with an integer between -2^62 and 2^62");
  }
  history.initial = value_of(datum, history.symbols, 0);
}

}  // namespace heddle::history
