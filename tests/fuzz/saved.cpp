// Any text is a saved result or an `InputError`, and any saved result can be replayed.

#include "checker/replay/saved.hpp"

#include <cstdint>

#include "checker/replay/follow.hpp"
#include "frontend/base/diagnostic.hpp"
#include "frontend/driver/compile.hpp"
#include "tests/fuzz/fuse.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer calls it
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace heddle;
  static const Source source = Source::read(HEDDLE_MODEL);
  static const ir::Program program = [] {
    ir::Program compiled = compile(source, {});
    return compiled;
  }();
  try {
    const SavedResult saved = parse_saved_result(std::string(data, data + size));
    const ir::Program variant = variant_for(program, saved);
    test::Fuse fuse;
    static_cast<void>(until_stopped([&] { static_cast<void>(follow(variant, source, saved, fuse.watch)); }));
  } catch (const InputError&) {
    return 0;
  }
  return 0;
}
