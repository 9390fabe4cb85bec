// The language server answers any messages, and never with an internal error. Each line of the input is one.

#include <fmt/format.h>

#include <cstdint>
#include <cstdlib>
#include <sstream>

#include "checker/tools/lsp/server.hpp"
#include "frontend/base/diagnostic.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer calls it
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace heddle;
  std::istringstream lines(R"({"id":0,"method":"initialize"})"
                           "\n" +
                           std::string(data, data + size));
  std::stringstream input;
  for (std::string line; std::getline(lines, line);) {
    // Any other line goes in as it is, where a header belongs.
    if (line.starts_with('{')) input << fmt::format("Content-Length: {}\r\n\r\n", line.size());
    input << line << (line.starts_with('{') ? "" : "\n");
  }
  try {
    static_cast<void>(lsp::serve(input, [](std::string_view reply) {
      if (reply.find(R"("code":-32603,"message")") != std::string_view::npos) std::abort();
    }));
  } catch (const InputError&) {
    return 0;
  }
  return 0;
}
