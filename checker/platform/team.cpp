#include "checker/platform/team.hpp"

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>

#include "checker/platform/control_group.hpp"

namespace heddle {

struct Team::Arena {
  explicit Arena(std::size_t jobs)
      : allowance(tbb::global_control::max_allowed_parallelism, jobs), arena(static_cast<int>(jobs)) {}

  tbb::global_control allowance;
  tbb::task_arena arena;
};

Team::Team(std::size_t jobs) : jobs_(jobs) {}

Team::~Team() = default;

std::size_t Team::cores() {
  const auto visible = static_cast<std::size_t>(tbb::info::default_concurrency());
  return std::min(visible, control_group_cores().value_or(visible));
}

void Team::run(std::size_t count, bool worth_sharing, const Task& task) {
  if (jobs_ == 1 || !worth_sharing) {
    for (std::size_t index = 0; index < count; ++index) task(0, index);
    return;
  }
  if (!arena_) arena_ = std::make_unique<Arena>(jobs_);
  const auto run_one = [&](std::size_t index) {
    task(static_cast<std::size_t>(tbb::this_task_arena::current_thread_index()), index);
  };
  arena_->arena.execute(
      [&] { tbb::parallel_for(std::size_t{0}, count, run_one, tbb::simple_partitioner()); });
}

void with_workers(std::size_t jobs, const std::function<void()>& work) {
  tbb::task_arena(std::min(static_cast<int>(jobs), tbb::this_task_arena::max_concurrency())).execute(work);
}

void in_parallel(std::size_t count, const std::function<void(std::size_t)>& task) {
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(std::size_t{0}, count, task); });
}

}  // namespace heddle
