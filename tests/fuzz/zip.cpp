// Any file is a zip of submissions or an `InputError`, and feedback on them goes into its own folder.

#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "checker/tools/grader/hand_ins.hpp"
#include "frontend/base/diagnostic.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer calls it
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace heddle;
  namespace fs = std::filesystem;
  const fs::path file = fs::temp_directory_path() / ("heddle-fuzz-" + std::to_string(getpid()) + ".zip");
  std::ofstream(file, std::ios::binary) << std::string(data, data + size);
  int worth_keeping = 0;
  try {
    Job job;
    const grader::HandIns found = grader::hand_ins_in({file.string()}, {.lab = "lab.hed"}, job);
    for (const fs::path each : grader::feedback_files("feedback", found.students))
      if (each.lexically_normal().parent_path() != "feedback") std::abort();
  } catch (const InputError&) {
    worth_keeping = -1;
  }
  fs::remove(file);
  return worth_keeping;
}
