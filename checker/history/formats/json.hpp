#pragma once

#include <functional>
#include <memory>

#include "checker/history/formats/datum.hpp"

namespace heddle::history {

/// Turns JSON into data, with every digit of every number. It takes UTF-8, and throws `InputError`.
class JsonParser {
 public:
  JsonParser();
  JsonParser(const JsonParser&) = delete;
  JsonParser(JsonParser&&) = delete;
  JsonParser& operator=(const JsonParser&) = delete;
  JsonParser& operator=(JsonParser&&) = delete;
  ~JsonParser();

  /// The text is one object or one array, on this line of the file.
  [[nodiscard]] Datum parse_line(std::string text, std::uint32_t line);

  /// The text is a whole file that is one array. Visits each item, with the line on which it begins.
  void parse_array(std::string text, const std::function<void(Datum, std::uint32_t)>& visit);

 private:
  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace heddle::history
