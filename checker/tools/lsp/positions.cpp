#include "checker/tools/lsp/positions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <optional>
#include <string_view>

#include "checker/result/wording.hpp"

namespace heddle::lsp {
namespace {

constexpr std::string_view file_scheme = "file://";

/// All the units of a character count for its first byte of UTF-8.
std::uint32_t units_of(char letter) {
  const auto byte = static_cast<unsigned char>(letter);
  if (byte >= 0xF0) return 2;
  return byte >= 0x80 && byte < 0xC0 ? 0 : 1;
}

/// `line` counts from 1, and does not start after the offset.
Json position_of(const Source& file, std::uint32_t line, std::uint32_t offset) {
  line = std::clamp<std::uint32_t>(line, 1, file.line_count());
  while (line < file.line_count() && file.place_of_line(line).end < offset) ++line;
  const std::uint32_t start = file.place_of_line(line).begin;
  std::uint32_t units = 0;
  for (const char letter : file.line(line).substr(0, std::max(offset, start) - start))
    units += units_of(letter);
  // An answer may have many of these, and a list of pairs in braces takes twice as long.
  Json position;
  position["line"] = line - 1;
  position["character"] = units;
  return position;
}

}  // namespace

std::string path_of_uri(const std::string& uri) {
  if (!uri.starts_with(file_scheme)) return uri;
  std::string path;
  for (std::size_t at = std::min(uri.find('/', file_scheme.size()), uri.size()); at < uri.size(); ++at) {
    std::optional<unsigned char> escaped;
    if (uri[at] == '%') escaped = parse_integer<unsigned char>(uri.substr(at + 1, 2), 16);
    path += escaped ? static_cast<char>(*escaped) : uri[at];
    if (escaped) at += 2;
  }
  return std::filesystem::path(path).lexically_normal().string();
}

std::string uri_of_path(const std::string& path) {
  std::string uri(file_scheme);
  for (const char letter : path) {
    const auto byte = static_cast<unsigned char>(letter);
    if (std::isalnum(byte) != 0 || std::string_view("/-._~").find(letter) != std::string_view::npos) {
      uri += letter;
    } else {
      uri += fmt::format("%{:02X}", static_cast<unsigned>(byte));
    }
  }
  return uri;
}

Json range_of(const Source& source, Place place) {
  const Source& file = source.file_of(place);
  Json range;
  range["start"] = position_of(file, place.line, place.begin);
  range["end"] = position_of(file, place.line, place.end);
  return range;
}

std::uint32_t offset_of(const Source& file, const Json& position) {
  const std::uint32_t line = std::min(position.at("line").get<std::uint32_t>(), file.line_count() - 1) + 1;
  const auto wanted = position.at("character").get<std::uint32_t>();
  std::uint32_t offset = file.place_of_line(line).begin;
  std::uint32_t units = 0;
  for (const char letter : file.line(line)) {
    units += units_of(letter);
    if (units > wanted) break;
    ++offset;
  }
  return offset;
}

}  // namespace heddle::lsp
