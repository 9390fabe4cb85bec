// Stands in for checker/platform/team.cpp under the thread sanitizer, which cannot see how the prebuilt TBB
// orders its tasks. Each worker is a thread of its own, however few cores there are.

#include <atomic>
#include <future>
#include <thread>
#include <vector>

#include "checker/platform/team.hpp"

namespace heddle {
namespace {

constexpr std::size_t usual_workers = 3;

void share(std::size_t workers, std::size_t count, const Team::Task& task) {
  std::atomic<std::size_t> next{0};
  const auto work = [&](std::size_t worker) {
    // Relaxed, so that taking a task orders nothing. Yielding lets each worker get some, even on one core.
    for (std::size_t index = 0; (index = next.fetch_add(1, std::memory_order_relaxed)) < count;) {
      task(worker, index);
      std::this_thread::yield();
    }
  };
  std::vector<std::future<void>> others;
  for (std::size_t worker = 1; worker < workers && worker < count; ++worker)
    others.push_back(std::async(std::launch::async, work, worker));
  work(0);
  for (std::future<void>& other : others) other.get();
}

}  // namespace

struct Team::Arena {};

Team::Team(std::size_t jobs) : jobs_(jobs) {}

Team::~Team() = default;

std::size_t Team::cores() { return usual_workers; }

// NOLINTNEXTLINE(readability-make-member-function-const): the real one starts its workers here
void Team::run(std::size_t count, bool worth_sharing, const Task& task) {
  share(worth_sharing ? jobs_ : 1, count, task);
}

void with_workers(std::size_t /*jobs*/, const std::function<void()>& work) { work(); }

void in_parallel(std::size_t count, const std::function<void(std::size_t)>& task) {
  share(usual_workers, count, [&](std::size_t /*worker*/, std::size_t index) { task(index); });
}

}  // namespace heddle
