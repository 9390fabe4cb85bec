#pragma once

#include <algorithm>
#include <bit>
#include <utility>

#include "checker/cluster/message.hpp"

namespace heddle::cluster {

inline constexpr std::size_t cells_of_mask = 32;

/// A state is sent as its length, and then for every 32 cells a mask of those that differ from the state
/// before it in the parcel, with their values.
inline void put_difference(Message& parcel, State& previous, const State& state) {
  previous.resize(state.size());
  std::size_t end = parcel.size();
  parcel.resize(end + 2 + state.size() + state.size() / cells_of_mask);
  parcel[end++] = static_cast<Word>(state.size());
  for (std::size_t first = 0; first < state.size(); first += cells_of_mask) {
    const std::size_t place_of_mask = end++;
    Word mask = 0;
    for (std::size_t cell = first; cell < std::min(state.size(), first + cells_of_mask); ++cell) {
      const Word differs = std::exchange(previous[cell], state[cell]) != state[cell] ? 1 : 0;
      parcel[end] = state[cell];
      end += differs;
      mask |= differs << (cell - first);
    }
    parcel[place_of_mask] = mask;
  }
  parcel.resize(end);
}

inline void take_difference(Reader& parcel, State& state) {
  state.resize(parcel.word());
  for (std::size_t first = 0; first < state.size(); first += cells_of_mask) {
    for (Word mask = parcel.word(); mask != 0; mask &= mask - 1)
      state[first + static_cast<std::size_t>(std::countr_zero(mask))] = parcel.word();
  }
}

}  // namespace heddle::cluster
