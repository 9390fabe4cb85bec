#pragma once

#include <cstdint>
#include <cstring>
#include <ranges>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "checker/platform/network.hpp"
#include "checker/store/word.hpp"

namespace heddle::cluster {

using Message = Network::Message;

/// Appends an array of plain data behind its length. All processes run the same program on the same kind of
/// machine.
template <std::ranges::contiguous_range Items>
  requires std::is_trivially_copyable_v<std::ranges::range_value_t<Items>>
void put_all(Message& message, const Items& items) {
  const std::span<const std::byte> bytes = std::as_bytes(std::span(items));
  message.push_back(static_cast<Word>(std::ranges::size(items)));
  const std::size_t start = message.size();
  message.resize(start + (bytes.size() + sizeof(Word) - 1) / sizeof(Word));
  if (!bytes.empty()) std::memcpy(&message[start], bytes.data(), bytes.size());
}

template <class Item>
void put(Message& message, const Item& item) {
  put_all(message, std::span(&item, 1));
}

/// Gives back what was put into a message, in the same order.
class Reader {
 public:
  explicit Reader(Words message) : rest_(message) {}

  [[nodiscard]] bool is_at_end() const { return rest_.empty(); }
  [[nodiscard]] Words take(std::size_t count) {
    return std::exchange(rest_, rest_.subspan(count)).first(count);
  }
  /// One that was appended as it is.
  [[nodiscard]] Word word() { return take(1).front(); }
  /// As `all<Word>`, without a copy.
  [[nodiscard]] Words words() { return take(word()); }

  template <class Item>
  [[nodiscard]] std::vector<Item> all() {
    std::vector<Item> items(word());
    const std::span<std::byte> bytes = std::as_writable_bytes(std::span(items));
    const Words from = take((bytes.size() + sizeof(Word) - 1) / sizeof(Word));
    if (!bytes.empty()) std::memcpy(bytes.data(), from.data(), bytes.size());
    return items;
  }
  template <class Item>
  [[nodiscard]] Item one() {
    return all<Item>().front();
  }

 private:
  Words rest_;
};

}  // namespace heddle::cluster
