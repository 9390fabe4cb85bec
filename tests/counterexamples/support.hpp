#pragma once

#include <fstream>
#include <sstream>
#include <string>

#include "tests/support/run.hpp"

namespace heddle::test {

inline constexpr std::string_view lost_update = R"(volatile int count;
volatile int other;
mutex m;
thread Adder[2] {
  int seen = count;
  count = seen + 1;
}
final count == 2;
)";

inline std::string edited(std::string_view text, std::string_view from, std::string_view to) {
  std::string result(text);
  return result.replace(result.find(from), from.size(), to);
}

inline std::string contents(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

inline bool has(const std::string& text, std::string_view part) {
  return text.find(part) != std::string::npos;
}

inline Report replay_on(std::string_view model, const Json& saved, std::vector<std::string> flags = {}) {
  static const Scratch scratch;
  flags.insert(flags.begin(), {"replay", scratch.write("saved.json", saved.dump())});
  return run_on(model, flags);
}

}  // namespace heddle::test
