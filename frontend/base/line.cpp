#include "frontend/base/line.hpp"

#include <fmt/format.h>

#include <mutex>
#include <set>
#include <utility>

namespace heddle {

const std::string* Line::file_name(std::string name) {
  static std::mutex mutex;
  static std::set<std::string> names;
  const std::scoped_lock lock(mutex);
  return &*names.insert(std::move(name)).first;
}

std::string Line::label() const {
  return file == nullptr ? std::to_string(number) : fmt::format("{}:{}", *file, number);
}

}  // namespace heddle

fmt::format_context::iterator fmt::formatter<heddle::Line>::format(heddle::Line line,
                                                                   format_context& context) {
  return line.file == nullptr ? fmt::format_to(context.out(), "{}", line.number)
                              : fmt::format_to(context.out(), "{} of {}", line.number, *line.file);
}
