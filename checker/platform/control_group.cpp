#include "checker/platform/control_group.hpp"

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <string>
#include <vector>

namespace heddle {
namespace {

namespace fs = std::filesystem;

/// The folders of the groups that may limit this process through a controller.
std::vector<fs::path> group_folders(const fs::path& root, const std::string& controller) {
  std::vector<fs::path> folders;
  std::ifstream groups(root / "proc/self/cgroup");
  // A line is `number:controllers:path`, and the path may have colons of its own.
  std::string number;
  std::string controllers;
  std::string path;
  while (std::getline(groups, number, ':') && std::getline(groups, controllers, ':') &&
         std::getline(groups, path)) {
    const bool is_unified = controllers.empty();
    if (!is_unified && ("," + controllers + ",").find("," + controller + ",") == std::string::npos) continue;
    folders.push_back(root / "sys/fs/cgroup" / (is_unified ? "" : controller));
    for (const fs::path& part : fs::path(path).relative_path()) folders.push_back(folders.back() / part);
  }
  return folders;
}

/// Those at the start of a file. No limit is written as `max` or as -1, and gives none.
std::vector<std::size_t> positive_numbers_in(const fs::path& file) {
  std::vector<std::size_t> numbers;
  std::ifstream text(file);
  for (std::int64_t number = 0; text >> number && number > 0;)
    numbers.push_back(static_cast<std::size_t>(number));
  return numbers;
}

void tighten(std::optional<std::size_t>& least, std::size_t bound) {
  least = std::min(least.value_or(bound), bound);
}

}  // namespace

std::optional<std::size_t> control_group_memory(const fs::path& root) {
  std::optional<std::size_t> least;
  for (const fs::path& folder : group_folders(root, "memory")) {
    for (const char* const file : {"memory.max", "memory.limit_in_bytes"}) {
      for (const std::size_t bytes : positive_numbers_in(folder / file)) tighten(least, bytes);
    }
  }
  return least;
}

std::optional<std::size_t> control_group_cores(const fs::path& root) {
  std::optional<std::size_t> least;
  for (const fs::path& folder : group_folders(root, "cpu")) {
    std::vector<std::size_t> times;  // The quota, and its period.
    for (const char* const file : {"cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"}) {
      for (const std::size_t time : positive_numbers_in(folder / file)) times.push_back(time);
    }
    if (times.size() == 2) tighten(least, (times[0] + times[1] - 1) / times[1]);
  }
  return least;
}

}  // namespace heddle
