#include "checker/tools/cli/saved_model.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "checker/report/saved.hpp"
#include "checker/tools/cli/model.hpp"
#include "frontend/base/diagnostic.hpp"

namespace heddle::cli {

Flags saved_result_flags() {
  return {{"--violation", "N", "Which of those that `--keep-going` has saved (default: 1)"}};
}

SavedResult adopt_saved_result(Call& call, const std::string& path) {
  SavedResult saved =
      read_saved_result(path, Settings(call).count("--violation", 1).value_or(1), call.budget->watch);
  const Flags known = model_flags();
  for (const auto& [name, value] : saved.flags) {
    const auto flag = std::ranges::find(known, name, [](const Flag& each) { return option_name(each.name); });
    if (flag == known.end() || name.empty())
      throw InputError(fmt::format("cannot replay {}: it has an unknown flag, `{}`", path, name));
    call.flags.try_emplace(flag->name, std::vector{value});
  }
  if (!saved.defines.empty()) {
    std::vector<std::string>& defines = call.flags["-D"];
    defines.insert(defines.begin(), saved.defines.begin(), saved.defines.end());
  }
  return saved;
}

}  // namespace heddle::cli
