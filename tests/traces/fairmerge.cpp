#include "tests/traces/fairmerge.hpp"

#include <fmt/format.h>

#include <cstddef>
#include <span>

namespace heddle::test::brookes {
namespace {

using enum Action::What;

/// A trace of which some actions are done.
struct Side {
  std::span<const Action> actions;
  std::size_t done = 0;

  [[nodiscard]] bool has_ended() const { return done == actions.size(); }
  [[nodiscard]] const Action& next() const { return actions[done]; }
  [[nodiscard]] bool holds(char resource) const {
    bool held = false;
    for (const Action& action : actions.first(done)) {
      if (action.name == resource) held = action.what == Acquire;
    }
    return held;
  }
};

bool interfere(const Action& a, const Action& b) {
  return a.name == b.name && (a.what == Write || b.what == Write);
}

Trace extended(Trace trace, const Action& action) {
  trace.push_back(action);
  return trace;
}

void merge(const Trace& so_far, const Side& left, const Side& right, Traces& all) {
  if (left.has_ended() && right.has_ended()) {
    all.insert(so_far);
    return;
  }
  if (!left.has_ended() && !right.has_ended() && interfere(left.next(), right.next())) {
    all.insert(extended(so_far, {Abort}));
    return;
  }
  for (const auto& [mover, other] : {std::pair(left, right), std::pair(right, left)}) {
    if (mover.has_ended() || (mover.next().what == Acquire && other.holds(mover.next().name))) continue;
    if (mover.next().what == Abort) {
      all.insert(extended(so_far, {Abort}));
    } else {
      merge(extended(so_far, mover.next()), {mover.actions, mover.done + 1}, other, all);
    }
  }
}

std::string text_of(const Action& action) {
  switch (action.what) {
    case Read: return fmt::format("{}={}", action.name, action.value);
    case Write: return fmt::format("{}:={}", action.name, action.value);
    case Acquire: return fmt::format("acq({})", action.name);
    case Release: return fmt::format("rel({})", action.name);
    case Abort: break;
  }
  return "abort";
}

}  // namespace

Traces sequence(const Traces& first, const Traces& second) {
  Traces all;
  for (const Trace& start : first) {
    if (!start.empty() && start.back().what == Abort) {
      all.insert(start);
      continue;
    }
    for (Trace trace : second) {
      trace.insert(trace.begin(), start.begin(), start.end());
      all.insert(trace);
    }
  }
  return all;
}

Traces fairmerge(const Traces& left, const Traces& right) {
  Traces all;
  for (const Trace& a : left) {
    for (const Trace& b : right) merge({}, {a}, {b}, all);
  }
  return all;
}

Traces hide(char resource, const Traces& traces) {
  Traces all;
  for (Trace trace : traces) {
    std::erase_if(trace, [&](const Action& action) { return action.name == resource; });
    all.insert(trace);
  }
  return all;
}

std::set<std::string> texts(const Traces& traces) {
  std::set<std::string> all;
  for (const Trace& trace : traces) {
    std::string text;
    for (const Action& action : trace) text += (text.empty() ? "" : " ") + text_of(action);
    all.insert(text);
  }
  return all;
}

}  // namespace heddle::test::brookes
