#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>

namespace heddle {

/// A 32-bit number of one kind. It can stand for a plain number, to index, compare or store it. But neither
/// a plain unsigned number nor an id of another kind can stand for it, unless that is written out.
template <class Kind>
class Id {
 public:
  constexpr Id() = default;
  /// An `int` is nearly always the literal 0, and converts by itself.
  template <std::integral Number>
  [[gnu::always_inline]] constexpr explicit(!std::same_as<Number, int>) Id(Number number)
      : number_(static_cast<std::uint32_t>(number)) {}

  [[gnu::always_inline]] constexpr operator std::uint32_t() const { return number_; }

  template <std::integral Number>
  [[gnu::always_inline]] constexpr Id operator+(Number offset) const {
    return Id(number_ + static_cast<std::uint32_t>(offset));
  }
  [[gnu::always_inline]] constexpr Id& operator+=(std::uint32_t offset) { return *this = *this + offset; }
  [[gnu::always_inline]] constexpr Id& operator++() { return *this += 1; }
  [[gnu::always_inline]] constexpr Id operator++(int) { return Id(number_++); }

 private:
  std::uint32_t number_ = 0;
};

}  // namespace heddle

template <class Kind>
struct std::hash<heddle::Id<Kind>> {
  std::size_t operator()(heddle::Id<Kind> id) const { return id; }
};
