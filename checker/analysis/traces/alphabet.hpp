#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

namespace heddle::traces {

using Label = std::uint32_t;
using Trace = std::vector<Label>;

/// Numbers actions by their text. Programs that are compared share one.
class Alphabet {
 public:
  static constexpr Label silent = 0;
  static constexpr Label abort = 1;

  [[nodiscard]] Label label(const std::string& text) {
    const auto [entry, is_new] = labels_.try_emplace(text, static_cast<Label>(texts_.size()));
    if (is_new) texts_.push_back(text);
    return entry->second;
  }

  [[nodiscard]] bool comes_before(Label a, Label b) const { return texts_[a] < texts_[b]; }

  [[nodiscard]] std::string text(const Trace& trace) const {
    std::string all;
    for (const Label action : trace) all += (all.empty() ? "" : " ") + texts_[action];
    return all;
  }

 private:
  std::vector<std::string> texts_{"", "abort"};
  std::unordered_map<std::string, Label> labels_;
};

}  // namespace heddle::traces
