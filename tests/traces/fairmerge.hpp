#pragma once

#include <set>
#include <string>
#include <vector>

/// Brookes's operations on sets of traces, straight from their definitions. They share nothing with heddle.
namespace heddle::test::brookes {

struct Action {
  enum class What : char { Read, Write, Acquire, Release, Abort };

  What what = What::Abort;
  char name = 0;
  int value = 0;

  friend auto operator<=>(const Action&, const Action&) = default;
};

using Trace = std::vector<Action>;
using Traces = std::set<Trace>;

/// Nothing follows `abort`.
[[nodiscard]] Traces sequence(const Traces& first, const Traces& second);
/// The race-detecting mutex fairmerge of every pair.
[[nodiscard]] Traces fairmerge(const Traces& left, const Traces& right);
[[nodiscard]] Traces hide(char resource, const Traces& traces);

[[nodiscard]] std::set<std::string> texts(const Traces& traces);

}  // namespace heddle::test::brookes
