#include <doctest/doctest.h>

#include "checker/platform/control_group.hpp"
#include "checker/store/root_log.hpp"
#include "tests/support/run.hpp"

namespace heddle::test {
namespace {

TEST_CASE("the tightest limits of a control group hold, though its path has colons") {
  const Scratch root;
  const auto put = [&](const std::string& file, std::string_view text) {
    std::filesystem::create_directories(std::filesystem::path(root.path(file)).parent_path());
    root.write(file, text);
  };
  SUBCASE("version 2") {
    put("proc/self/cgroup", "0::/pods/a:cri:b\n");
    put("sys/fs/cgroup/pods/memory.max", "max\n");
    put("sys/fs/cgroup/pods/cpu.max", "150000 100000\n");
    put("sys/fs/cgroup/pods/a:cri:b/memory.max", "5000\n");
    put("sys/fs/cgroup/pods/a:cri:b/cpu.max", "max 100000\n");
  }
  SUBCASE("version 1") {
    put("proc/self/cgroup", "4:cpu,cpuacct:/a:b\n3:memory:/a:b\n");
    put("sys/fs/cgroup/memory/memory.limit_in_bytes", "9000\n");
    put("sys/fs/cgroup/memory/a:b/memory.limit_in_bytes", "5000\n");
    put("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
    put("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
    put("sys/fs/cgroup/cpu/a:b/cpu.cfs_quota_us", "200000\n");
    put("sys/fs/cgroup/cpu/a:b/cpu.cfs_period_us", "100000\n");
  }
  CHECK(control_group_memory(root.path("")) == 5000U);
  CHECK(control_group_cores(root.path("")) == 2U);
}

TEST_CASE("a queue on tmpfs counts as memory") {
  REQUIRE(setenv("TMPDIR", "/dev/shm", 1) == 0);
  const std::vector<Root> roots(1U << 16U);
  const std::size_t before = memory_in_use();
  {
    RootLog log;
    for (int round = 0; round < 16; ++round) {
      log.append(roots);
      log.spill();
    }
    CHECK(memory_in_use() >= before + log.size() * sizeof(Root));
  }
  CHECK(memory_in_use() < before + roots.size());
  unsetenv("TMPDIR");
}

}  // namespace
}  // namespace heddle::test
