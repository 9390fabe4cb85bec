#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <vector>

namespace heddle::synthesis {

/// A stretch of a model's text, as byte offsets. As a section, it runs from the start of one statement to
/// the end of the same or a later one in the same block.
struct Section {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  [[nodiscard]] bool holds(Section other) const { return begin <= other.begin && other.end <= end; }
  [[nodiscard]] Section spanning(Section other) const {
    return {std::min(begin, other.begin), std::max(end, other.end)};
  }

  friend auto operator<=>(const Section&, const Section&) = default;
};

/// Disjoint sections, in the order of the text.
class Sections {
 public:
  /// Sections that overlap are nested or in one block, so the two together are a section too.
  void add(Section section) {
    std::erase_if(all_, [&](Section old) {
      const bool overlaps = old.begin < section.end && section.begin < old.end;
      if (overlaps) section = section.spanning(old);
      return overlaps;
    });
    all_.insert(std::ranges::upper_bound(all_, section), section);
  }

  [[nodiscard]] bool holds(Section other) const {
    return std::ranges::any_of(all_, [&](Section own) { return own.holds(other); });
  }
  [[nodiscard]] bool holds(const Sections& others) const {
    return std::ranges::all_of(others.all_, [&](Section other) { return holds(other); });
  }
  [[nodiscard]] const std::vector<Section>& all() const { return all_; }

  friend auto operator<=>(const Sections&, const Sections&) = default;

 private:
  std::vector<Section> all_;
};

/// What one failing run teaches: a solution that holds all of `premise` must hold one of `options`.
struct Clause {
  Sections premise;
  std::vector<Section> options;

  [[nodiscard]] bool is_met_by(const Sections& sections) const {
    return !sections.holds(premise) ||
           std::ranges::any_of(options, [&](Section option) { return sections.holds(option); });
  }
};

}  // namespace heddle::synthesis
