#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "checker/report/report.hpp"

namespace heddle {

using Sink = std::function<void(std::string_view)>;

void print_text(const Report& report, const Sink& sink, std::size_t most_rows = SIZE_MAX);
/// On one line, in ASCII.
void print_json(const Report& report, const Sink& sink);

/// On one line, in ASCII.
[[nodiscard]] std::string json_text(const Json& json);

/// A list that may be long, held as its text, which takes a tenth of the memory of JSON values. It is a
/// binary value without a subtype. `append(item, text)` adds the JSON of one item.
template <class Items, class Append>
[[nodiscard]] Json printed_list(const Items& items, Append append) {
  Json::binary_t::container_type text{'['};
  std::string one;
  for (const auto& item : items) {
    one = text.size() == 1 ? "" : ",";
    append(item, one);
    text.insert(text.end(), one.begin(), one.end());
  }
  text.push_back(']');
  return Json::binary(std::move(text));
}

/// One row, as an object.
[[nodiscard]] Json json_of(const Outcomes& outcomes, std::size_t row);

}  // namespace heddle
