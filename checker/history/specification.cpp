#include "checker/history/specification.hpp"

#include <algorithm>
#include <string>

#include "checker/history/arrays.hpp"
#include "checker/history/counter.hpp"

namespace heddle::history {
namespace {

/// A pool or a priority queue is an array of counts, by value.
class Container final : public Specification {
 public:
  Container(Type type, Operations operations)
      : type_(type),
        operations_(operations),
        values_(sorted_values(operations)),
        arrays_(values_.size()),
        hides_minimum_(type == Type::PriorityQueue &&
                       std::ranges::any_of(operations, [](const Operation& operation) {
                         return operation.pending() && operation.action == Action::Remove;
                       })) {}

  [[nodiscard]] State start(bool /*fresh*/) const override { return 0; }
  [[nodiscard]] bool is_certain(State state, Index /*last*/) const override { return state == 0; }

  void step(State state, Index index, std::vector<Effect>& effects) override {
    const auto root = static_cast<Word>(state);
    const Operation& operation = operations_[index];
    const auto rank =
        static_cast<Index>(std::ranges::lower_bound(values_, operation.value) - values_.begin());
    if (operation.action == Action::Insert) {
      effects.push_back({arrays_.set(root, {rank, arrays_.get(root, rank) + 1})});
    } else if (operation.observes()) {
      if (root == 0) effects.push_back({0});
    } else if (type_ == Type::Pool && !operation.pending()) {
      if (const Word count = arrays_.get(root, rank); count > 0) effects.push_back(take(root, {rank, count}));
    } else if (type_ == Type::Pool) {
      for (Word rest = root; rest != 0;) {
        const Arrays::Entry entry = arrays_.outermost(rest, false);
        effects.push_back(take(root, entry));
        rest = arrays_.set(rest, {entry.position, 0});
      }
    } else if (root != 0) {
      const Arrays::Entry entry = arrays_.outermost(root, false);
      if (operation.pending() || values_[entry.position] == operation.value)
        effects.push_back(take(root, entry));
    }
  }

  // No operation minds that another value is absent, so an insertion can wait for its removal or its return.
  void narrow(const Situation& now, std::vector<Index>& candidates) override {
    if (hides_minimum_) return;
    std::erase_if(candidates, [&](Index i) {
      if (i == now.urgent || operations_[i].action != Action::Insert) return false;
      return std::ranges::none_of(now.waiting, [&](Index other) {
        return operations_[other].action == Action::Remove &&
               operations_[other].value == operations_[i].value;
      });
    });
  }

 private:
  static std::vector<Value> sorted_values(Operations operations) {
    std::vector<Value> values;
    for (const Operation& operation : operations) values.push_back(operation.value);
    std::ranges::sort(values);
    values.erase(std::ranges::unique(values).begin(), values.end());
    return values;
  }

  Effect take(Word root, Arrays::Entry entry) {
    return {arrays_.set(root, {entry.position, entry.word - 1}), values_[entry.position]};
  }

  Type type_;
  Operations operations_;
  std::vector<Value> values_;
  Arrays arrays_;
  bool hides_minimum_;  ///< A pending removal may take a value only while it is the smallest.
};

/// The string under one key. It matters only as the beginning of a string that some `get` returns, so a
/// state is the first such string and a length. All other strings are one state, which spares the search the
/// orders of appends that nobody sees.
class Text final : public Specification {
 public:
  Text(const Symbols& symbols, Value initial, Operations operations)
      : initial_(symbols.content(initial)), operations_(operations) {
    for (const Operation& operation : operations) {
      texts_.push_back(symbols.content(operation.value));
      if (operation.action == Action::Read) seen_.push_back(texts_.back());
    }
    std::ranges::sort(seen_);
    for (Index i = 0; i < operations.size(); ++i) {
      wholes_.push_back(operations[i].action == Action::Append ? unseen : state_of(texts_[i]));
    }
  }

  [[nodiscard]] State start(bool fresh) const override { return fresh ? state_of(initial_) : unknown; }
  [[nodiscard]] bool is_certain(State /*state*/, Index last) const override {
    return last != none && operations_[last].action != Action::Append;
  }

  void step(State state, Index index, std::vector<Effect>& effects) override {
    const Action action = operations_[index].action;
    if (action != Action::Append) {
      if (action == Action::Write || state == unknown || state == wholes_[index]) {
        effects.push_back({wholes_[index]});
      }
    } else if (state == unknown || state == unseen) {
      effects.push_back({state});
    } else {
      longer_.assign(seen_[state >> 32U], 0, static_cast<std::uint32_t>(state));
      effects.push_back({state_of(longer_ += texts_[index])});
    }
  }

 private:
  static constexpr State unseen = unknown + 1;

  [[nodiscard]] State state_of(std::string_view text) const {
    const auto first = std::ranges::lower_bound(seen_, text, std::less<>());
    if (first == seen_.end() || !first->starts_with(text)) return unseen;
    return static_cast<State>(first - seen_.begin()) << 32U | text.size();
  }

  std::string initial_;
  Operations operations_;
  std::vector<std::string> texts_;
  std::vector<std::string> seen_;
  std::vector<State> wholes_;
  std::string longer_;
};

}  // namespace

std::unique_ptr<Specification> specify(const History& history, Operations operations) {
  if (is_container(history.type)) return std::make_unique<Container>(history.type, operations);
  if (history.type == Type::CasRegister) return specify_register(history.initial, operations);
  if (history.type == Type::Counter) return specify_counter(history.initial_count(), operations);
  if (history.type == Type::Kv) return std::make_unique<Text>(history.symbols, history.initial, operations);
  return specify_set(history, operations);
}

}  // namespace heddle::history
