#pragma once

namespace heddle::por {

/// The values of `--reduce`. docs/internals/reductions.md says why each is sound.
struct Reductions {
  bool local = false;
  bool sharing = false;
  bool por = false;
  bool symmetry = false;

  [[nodiscard]] static constexpr Reductions all() { return {true, true, true, true}; }
  [[nodiscard]] static constexpr Reductions none() { return {}; }

  [[nodiscard]] constexpr bool merges_steps() const { return local || sharing || por; }

  friend bool operator==(const Reductions&, const Reductions&) = default;
};

}  // namespace heddle::por
