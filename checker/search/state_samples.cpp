#include "checker/search/state_samples.hpp"

#include <algorithm>
#include <random>

namespace heddle {
namespace {

std::vector<State> sample_before(Driver& driver, Position end) {
  constexpr std::size_t most_states = 512;
  constexpr std::size_t most_words = std::size_t{1} << 19U;
  std::vector<State> states;
  for (std::size_t words = 0; end > 0 && states.size() < most_states && words < most_words;)
    words += states.emplace_back(driver.state_at(--end)).size();
  return states;
}

/// Random states, each as likely as any other; or all, if they are few. It takes one state at random from
/// each of many stretches of equal length.
std::vector<State> sample_evenly(Driver& driver, const Watch& watch) {
  constexpr std::size_t least_states = 4096;
  constexpr std::size_t most_states = 65536;
  constexpr std::size_t most_words = std::size_t{1} << 22U;
  const std::size_t affordable =
      std::max<std::size_t>(1, most_words / driver.state_at(driver.stored() - 1).size());
  const std::size_t count =
      std::min({driver.stored(), affordable, std::clamp(driver.stored() / 64, least_states, most_states)});
  std::minstd_rand random;
  std::vector<State> states;
  const auto start_of = [&](std::uint64_t stretch) {
    return static_cast<Position>(stretch * driver.stored() / count);
  };
  for (std::size_t index = 0; index < count; ++index) {
    watch.poll();
    states.push_back(driver.state_at(start_of(index) + random() % (start_of(index + 1) - start_of(index))));
  }
  return states;
}

}  // namespace

void add_samples(Exploration& result, Driver& driver, const SearchOptions& options, const Watch& watch) {
  if (result.stopped && result.stopped->reason != Stop::Disk) {
    result.earlier_states = sample_before(driver, driver.stored() / 2);
    result.latest_states = sample_before(driver, driver.stored());
  }
  const bool is_too_large = !result.latest_states.empty() && driver.stored() <= options.max_states;
  if (is_too_large || options.samples_evenly)
    static_cast<void>(until_stopped([&] { result.even_sample = sample_evenly(driver, watch); }));
}

}  // namespace heddle
