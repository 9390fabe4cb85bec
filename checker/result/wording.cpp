#include "checker/result/wording.hpp"

#include <fmt/format.h>

#include <sstream>

namespace heddle {

std::string with_commas(std::int64_t number) {
  return (number < 0 ? "-" : "") + fmt::to_string(fmt::group_digits(std::abs(number)));
}

std::string counted(std::uint64_t count, std::string_view one, std::string_view many) {
  if (count == 1) return fmt::format("1 {}", one);
  return fmt::format("{} {}{}", fmt::group_digits(count), many.empty() ? one : many, many.empty() ? "s" : "");
}

std::string listed(std::span<const std::string> items, std::string_view last_joint) {
  if (items.size() < 2) return items.empty() ? "" : items.front();
  return fmt::format("{} {} {}", fmt::join(items.first(items.size() - 1), ", "), last_joint, items.back());
}

std::string in_bytes(std::uint64_t bytes) {
  const double megabytes = static_cast<double>(bytes) / (1U << 20U);
  if (megabytes >= 1000) return fmt::format("{:.3g} GB", megabytes / 1024);
  return megabytes >= 1 ? fmt::format("{:.0f} MB", megabytes) : counted(bytes, "byte");
}

std::string on_one_line(std::string_view text) {
  constexpr std::string_view blanks = " \t\n\v\f\r";
  std::string line;
  for (std::size_t begin = 0, end = 0;
       (begin = text.find_first_not_of(blanks, end)) != std::string_view::npos;) {
    end = text.find_first_of(blanks, begin);
    line.append(line.empty() ? "" : " ").append(text.substr(begin, end - begin));
  }
  return line;
}

std::vector<std::string> split_list(std::string_view text, char separator) {
  std::vector<std::string> items;
  std::istringstream list(std::string(text) + separator);
  for (std::string item; std::getline(list, item, separator);) items.push_back(on_one_line(item));
  return items;
}

std::string shortened(std::string_view text, std::size_t most) {
  return text.size() <= most ? std::string(text)
                             : std::string(text.substr(0, text.rfind(' ', most) % (most + 1))) + " ...";
}

std::string_view without_comment(std::string_view line) {
  return line.find('"') == std::string_view::npos ? line.substr(0, line.find(" //")) : line;
}

}  // namespace heddle
