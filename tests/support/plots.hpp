#pragma once

#include <string>
#include <string_view>

#include "tests/support/grammar.hpp"
#include "tests/support/random_model.hpp"

namespace heddle::generator {

/// Two pieces of code that belong together, such as a wait and its signal, or the two sides of a race.
/// A model has at most one plot, run outside all loops and locks, so its waits form no cycle with others.
struct Plot {
  std::string_view kind;  ///< The violation that it can lead to; empty if none.
  std::string declarations;
  std::string_view lead;  ///< Run by one thread. If it is empty, every thread runs `rest`.
  std::string rest;       ///< Run by one or two others.
  std::string_view init;
};

Plot safe_plot(Dice& dice, const Features& features);
Plot faulty_plot(Dice& dice, const Features& features);

}  // namespace heddle::generator
