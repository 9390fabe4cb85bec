#include "checker/report/style.hpp"

#include <fmt/color.h>
#include <utf8.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "frontend/base/text.hpp"

namespace heddle {
namespace {

using fmt::terminal_color;

std::string styled(bool colour, fmt::text_style style, std::string_view text) {
  return colour ? fmt::format(style, "{}", text) : std::string(text);
}

}  // namespace

std::string Style::banner(Verdict verdict) const {
  constexpr std::array colours{terminal_color::green, terminal_color::red, terminal_color::red,
                               terminal_color::yellow};
  std::string word(name(verdict));
  std::ranges::transform(word, word.begin(),
                         [](unsigned char letter) { return static_cast<char>(std::toupper(letter)); });
  return styled(colour, fmt::emphasis::bold | fmt::fg(colours.at(static_cast<std::size_t>(verdict))), word);
}

std::string Style::faint(std::string_view text) const { return styled(colour, fmt::emphasis::faint, text); }

std::string Style::tinted(std::string_view text, std::size_t number) const {
  constexpr std::array colours{terminal_color::cyan, terminal_color::magenta, terminal_color::blue,
                               terminal_color::yellow, terminal_color::green};
  return styled(colour, fmt::fg(colours.at(number % colours.size())), text);
}

std::size_t width_of(std::string_view text) {
  return static_cast<std::size_t>(utf8::unchecked::distance(text.begin(), text.end()));
}

std::string padded(std::string_view text, std::size_t width) {
  return std::string(text) + std::string(width - std::min(width, width_of(text)), ' ');
}

std::string table(const std::vector<std::vector<std::string>>& rows) {
  std::vector<std::size_t> widths;
  for (const std::vector<std::string>& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], width_of(printable(row[i])));
  }
  std::string text;
  for (const std::vector<std::string>& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) line += "  " + padded(printable(row[i]), widths[i]);
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

}  // namespace heddle
