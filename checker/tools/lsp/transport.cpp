#include "checker/tools/lsp/transport.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/predicate.hpp>
#include <string_view>

#include "checker/report/printing.hpp"
#include "checker/result/wording.hpp"

namespace heddle::lsp {
namespace {

constexpr std::size_t longest_header_line = 1024;
constexpr std::size_t longest_message = std::size_t{64} << 20U;

std::optional<std::string> read_header_line(std::istream& input) {
  std::string line;
  for (char letter = 0; input.get(letter);) {
    if (letter == '\n') return on_one_line(line);
    if (line.size() == longest_header_line) throw InputError("a line of a message's header is too long");
    line += letter;
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> read_message(std::istream& input) {
  const std::string field = "Content-Length:";
  std::optional<std::size_t> length;
  for (;;) {
    const std::optional<std::string> line = read_header_line(input);
    if (!line) return std::nullopt;
    if (line->empty()) break;
    if (boost::istarts_with(*line, field))
      length = parse_integer<std::size_t>(on_one_line(line->substr(field.size())));
  }
  if (!length || *length > longest_message)
    throw InputError(
        fmt::format("a message needs a `Content-Length` of at most {} MiB", longest_message >> 20U));
  std::string content(*length, '\0');
  if (!input.read(content.data(), std::ssize(content))) return std::nullopt;
  return content;
}

std::string framed(Json message) {
  message["jsonrpc"] = "2.0";
  const std::string content = json_text(message);
  return fmt::format("Content-Length: {}\r\n\r\n{}", content.size(), content);
}

}  // namespace heddle::lsp
