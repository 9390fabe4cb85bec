#include "checker/report/report.hpp"

#include <fmt/core.h>

#include "frontend/base/text.hpp"

namespace heddle {

void Report::add_note(const std::string& note) {
  text += fmt::format("  note    {}\n", printable(note));
  json["notes"].push_back(note);
}

}  // namespace heddle
