#pragma once

#include <memory>
#include <optional>

#include "checker/search/scout.hpp"
#include "checker/search/search.hpp"

namespace heddle {

/// The scout of a breadth-first search. It sets out once the search is large, and does a fixed share of its
/// work.
class ScoutBeside {
 public:
  ScoutBeside(System& system, const SearchOptions& options) : system_(system), options_(options) {}

  void keep_up(std::size_t stored, std::size_t expanded) {
    constexpr std::uint64_t states_for_each_step = 40;
    if (!options_.scouts || options_.start != nullptr ||
        stored < options_.thresholds.states_before_scouting || route_)
      return;
    if (!scout_) scout_ = std::make_unique<Scout>(system_);
    route_ = scout_->run(expanded / states_for_each_step);
  }

  [[nodiscard]] bool has_found() const { return route_.has_value(); }
  [[nodiscard]] std::optional<Exploration::Found> found() const {
    return route_ ? std::optional(identify(system_, scout_->state(), *route_)) : std::nullopt;
  }

 private:
  System& system_;
  const SearchOptions& options_;
  std::unique_ptr<Scout> scout_;
  std::optional<Route> route_;
};

}  // namespace heddle
