// Any text is a history in the format HEDDLE_FORMAT or an `InputError`, whatever the type.

#include <cstdint>
#include <sstream>

#include "checker/history/decide.hpp"
#include "checker/history/read.hpp"
#include "frontend/base/diagnostic.hpp"
#include "tests/fuzz/fuse.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer calls it
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace heddle;
  using namespace heddle::history;
  for (std::size_t type = 0; type < type_names.size(); ++type) {
    std::istringstream input(std::string(data, data + size));
    try {
      const History history = read(input, {static_cast<Type>(type), Format::HEDDLE_FORMAT}, Watch());
      test::Fuse fuse;
      static_cast<void>(until_stopped([&] { static_cast<void>(decide(history, fuse.watch, true)); }));
    } catch (const InputError&) {
      continue;
    }
  }
  return 0;
}
