#include "checker/history/specification.hpp"

#include <algorithm>
#include <bit>
#include <string>

#include "checker/store/interner.hpp"

namespace heddle::history {
namespace {

/// Arrays of words as binary tries that share their nodes. A change costs the depth, however much a
/// container holds, and equal arrays have the same root. The root of all zeros is 0.
class Arrays {
 public:
  explicit Arrays(std::size_t length) : depth_(static_cast<unsigned>(std::bit_width(length))) {}

  struct Entry {
    Index position = 0;
    Word word = 0;
  };

  [[nodiscard]] Word get(Word root, Index position) const {
    for (unsigned level = depth_; level-- > 0;) root = children(root)[position >> level & 1U];
    return root;
  }
  [[nodiscard]] Word set(Word root, Entry entry) { return set(root, entry, depth_); }

  /// The first or the last entry that is not 0. There must be one.
  [[nodiscard]] Entry outermost(Word root, bool last) const {
    Index position = 0;
    for (unsigned level = 0; level < depth_; ++level) {
      const std::array<Word, 2> pair = children(root);
      const Index side = (last ? pair[1] != 0 : pair[0] == 0) ? 1 : 0;
      position = 2 * position + side;
      root = pair[side];
    }
    return {position, root};
  }

 private:
  [[nodiscard]] std::array<Word, 2> children(Word node) const {
    const std::uint64_t pair = node == 0 ? 0 : nodes_[node];
    return {static_cast<Word>(pair >> 32U), static_cast<Word>(pair)};
  }

  Word set(Word node, Entry entry, unsigned level) {
    if (level == 0) return entry.word;
    std::array<Word, 2> pair = children(node);
    Word& child = pair[entry.position >> (level - 1) & 1U];
    child = set(child, entry, level - 1);
    return (pair[0] | pair[1]) == 0 ? 0 : nodes_.intern(std::uint64_t{pair[0]} << 32U | pair[1]);
  }

  unsigned depth_;
  PackedSet nodes_;
};

/// A queue is an array of values. A pool or a priority queue is an array of counts, by value.
class Container final : public Specification {
 public:
  Container(Type type, Operations operations)
      : type_(type),
        operations_(operations),
        values_(sorted_values(operations)),
        arrays_(is_sequence() ? operations.size() : values_.size()) {}

  [[nodiscard]] State start(bool /*fresh*/) const override { return 0; }
  [[nodiscard]] bool is_certain(State state, Index /*last*/) const override { return state == 0; }

  void step(State state, Index index, std::vector<Effect>& effects) override {
    const auto root = static_cast<Word>(state);
    const Operation& operation = operations_[index];
    const auto rank =
        static_cast<Index>(std::ranges::lower_bound(values_, operation.value) - values_.begin());
    if (operation.action == Action::Insert) {
      effects.push_back({insert(root, rank)});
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
      if (operation.pending() || value_of(entry) == operation.value) effects.push_back(take(root, entry));
    }
  }

 private:
  static std::vector<Value> sorted_values(Operations operations) {
    std::vector<Value> values;
    for (const Operation& operation : operations) values.push_back(operation.value);
    std::ranges::sort(values);
    values.erase(std::ranges::unique(values).begin(), values.end());
    return values;
  }

  [[nodiscard]] bool is_sequence() const { return type_ == Type::Queue; }
  [[nodiscard]] Value value_of(Arrays::Entry entry) const {
    return values_[is_sequence() ? entry.word - 1 : entry.position];
  }

  Word insert(Word root, Index rank) {
    if (!is_sequence()) return arrays_.set(root, {rank, arrays_.get(root, rank) + 1});
    return arrays_.set(root, {root == 0 ? 0 : arrays_.outermost(root, true).position + 1, rank + 1});
  }
  Effect take(Word root, Arrays::Entry entry) {
    return {arrays_.set(root, {entry.position, is_sequence() ? 0 : entry.word - 1}), value_of(entry)};
  }

  Type type_;
  Operations operations_;
  std::vector<Value> values_;
  Arrays arrays_;
};

/// The state of a cell that may hold anything. As a value, it is a symbol that no history has room for.
constexpr auto unknown = static_cast<Specification::State>(nil + Value{UINT32_MAX});

/// Whether one value is in a set.
class Member final : public Specification {
 public:
  explicit Member(Operations operations) : operations_(operations) {}

  [[nodiscard]] State start(bool fresh) const override { return fresh ? 0 : unknown; }
  [[nodiscard]] bool is_certain(State /*state*/, Index last) const override { return last != none; }

  void step(State state, Index index, std::vector<Effect>& effects) override {
    const Operation& operation = operations_[index];
    const bool succeeds = operation.result || operation.pending();
    const bool before = succeeds != (operation.action == Action::Add);
    const bool after = operation.observes() ? before : !before;
    if (state == unknown || state == static_cast<State>(before))
      effects.push_back({static_cast<State>(after)});
  }

 private:
  Operations operations_;
};

class Register final : public Specification {
 public:
  explicit Register(Operations operations) : operations_(operations) {}

  [[nodiscard]] State start(bool fresh) const override { return fresh ? static_cast<State>(nil) : unknown; }
  [[nodiscard]] bool is_certain(State /*state*/, Index last) const override {
    return last != none && operations_[last].result;
  }

  void step(State state, Index index, std::vector<Effect>& effects) override {
    const Operation& operation = operations_[index];
    const auto needed =
        static_cast<State>(operation.action == Action::Cas ? operation.expected : operation.value);
    if (operation.action == Action::Cas && operation.observes()) {
      if (state != needed) effects.push_back({state});
    } else if (operation.action == Action::Write || state == unknown || state == needed) {
      effects.push_back({static_cast<State>(operation.value)});
    }
  }

 private:
  Operations operations_;
};

/// The string under one key. It matters only as the beginning of a string that some `get` returns, so a
/// state is the first such string and a length. All other strings are one state, which spares the search the
/// orders of appends that nobody sees.
class Text final : public Specification {
 public:
  Text(const Symbols& symbols, Operations operations) : operations_(operations) {
    for (const Operation& operation : operations) {
      texts_.push_back(symbols.content(operation.value));
      if (operation.action == Action::Read) seen_.push_back(texts_.back());
    }
    std::ranges::sort(seen_);
    for (Index i = 0; i < operations.size(); ++i) {
      wholes_.push_back(operations[i].action == Action::Append ? unseen : state_of(texts_[i]));
    }
  }

  [[nodiscard]] State start(bool fresh) const override { return fresh ? state_of("") : unknown; }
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

  Operations operations_;
  std::vector<std::string> texts_;
  std::vector<std::string> seen_;
  std::vector<State> wholes_;
  std::string longer_;
};

}  // namespace

std::unique_ptr<Specification> specify(const History& history, Operations operations) {
  if (is_container(history.type)) return std::make_unique<Container>(history.type, operations);
  if (history.type == Type::Set) return std::make_unique<Member>(operations);
  if (history.type == Type::CasRegister) return std::make_unique<Register>(operations);
  return std::make_unique<Text>(history.symbols, operations);
}

}  // namespace heddle::history
