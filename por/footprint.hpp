#pragma once

#include <cstdint>

namespace heddle::por {

/// A set of location classes. A large model has more classes than bits, so some share one, which can only
/// make two steps look more dependent than they are.
struct Mask {
  static constexpr unsigned bits = 128;

  std::uint64_t low = 0;
  std::uint64_t high = 0;

  [[nodiscard]] static Mask of_bit(unsigned bit) {
    const std::uint64_t one = std::uint64_t{1} << (bit % 64);
    return bit < 64 ? Mask{one, 0} : Mask{0, one};
  }
  [[nodiscard]] static Mask everything() { return {~std::uint64_t{0}, ~std::uint64_t{0}}; }

  [[nodiscard]] bool meets(Mask other) const { return ((low & other.low) | (high & other.high)) != 0; }
  Mask& operator|=(Mask other) {
    low |= other.low;
    high |= other.high;
    return *this;
  }
  friend Mask operator&(Mask a, Mask b) { return {a.low & b.low, a.high & b.high}; }
  friend bool operator==(const Mask&, const Mask&) = default;
};

/// The shared places that a step, or all the future of a thread, may touch.
struct Footprint {
  Mask touched;  ///< Read or written.
  Mask written;

  void add(Mask mask, bool writes) {
    touched |= mask;
    if (writes) written |= mask;
  }
  Footprint& operator|=(const Footprint& other) {
    touched |= other.touched;
    written |= other.written;
    return *this;
  }
  friend Footprint operator&(const Footprint& a, const Footprint& b) {
    return {a.touched & b.touched, a.written & b.written};
  }
  friend bool operator==(const Footprint&, const Footprint&) = default;
  [[nodiscard]] bool conflicts_with(const Footprint& other) const {
    return ((written.low & other.touched.low) | (written.high & other.touched.high) |
            (touched.low & other.written.low) | (touched.high & other.written.high)) != 0;
  }
};

}  // namespace heddle::por
