#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <random>
#include <string>
#include <string_view>
#include <vector>

namespace heddle::generator {

/// Random choices that are the same everywhere: the standard fixes the engine's output, but not that
/// of its distributions. Never roll twice in one call's arguments, whose order is unspecified.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  std::size_t below(std::size_t bound) { return engine_() % bound; }
  bool percent(std::size_t chance) { return below(100) < chance; }

  template <class T>
  T pick(const std::vector<T>& items) {
    return items[below(items.size())];
  }

 private:
  std::mt19937_64 engine_;
};

using Forms = std::vector<std::string_view>;

/// A piece of a model, with a rough count of the statements that it executes.
struct Code {
  std::string text;
  std::size_t work = 0;
};

/// Rules that turn a form into model text. The forms must outlive the grammar. In a form,
///
///     $name        is a random form of the rule `name`,
///     $name{text}  is the same, with `text` in place of that form's `@`,
///     #7           adds 7 to the work, for what a call, a loop or a new thread hides.
class Grammar {
 public:
  explicit Grammar(Dice& dice) : dice_(&dice) {}

  void set(std::string_view rule, const Forms& forms);
  void add(std::string_view rule, const Forms& forms);

  /// Adds only `count` of the forms. A model that repeats a few forms finds faults that one with a
  /// little of everything hides (Groce and others, "Swarm testing", 2012).
  void add_some(std::string_view rule, std::size_t count, Forms forms);

  Code expand(std::string_view form);

 private:
  void expand_into(Code& code, std::string_view form);

  Dice* dice_;
  std::map<std::string_view, Forms, std::less<>> rules_;
};

/// Puts each statement on its own, indented line.
std::string lay_out(std::string_view text);

}  // namespace heddle::generator
