#pragma once

#include <memory>
#include <optional>
#include <thread>

#include "checker/analysis/safety/check.hpp"
#include "checker/api/job.hpp"
#include "checker/cluster/cluster.hpp"
#include "checker/platform/memory.hpp"

namespace heddle {

/// While it lives, a job's limit on memory holds exactly, and the job reports its progress.
class SearchScope {
 public:
  /// For a search of no model, which has no states to count.
  explicit SearchScope(Job& job) : SearchScope(job, nullptr) {}
  SearchScope(Job& job, const Model& model);

  /// In any process of a network but the first, it takes part in that one's searches, and then throws
  /// `Stopped`.
  [[nodiscard]] Inquiry inquiry(const Model& model) const;

  const std::size_t workers;

 private:
  SearchScope(Job& job, const ir::Program* program);
  void monitor(const std::stop_token& done, bool reports_progress, std::size_t resident_before);

  Job& job_;
  std::unique_ptr<cluster::Cluster> cluster_;
  std::jthread monitor_;
  std::optional<MemoryLimit> limit_;
};

/// Runs `work(inquiry)`, which gives a kind of `Result`. A limit that it lets through makes that
/// `incomplete`.
template <class Work>
[[nodiscard]] auto run_search(Job& job, const Model& model, Work work) {
  const SearchScope scope(job, model);
  std::invoke_result_t<Work, const Inquiry&> result;
  if (std::optional stopped = until_stopped([&] { result = work(scope.inquiry(model)); }))
    result.stopped = std::move(stopped);
  return result;
}

/// The same for work that proves nothing, and so has no verdict: any limit throws `Stopped`.
template <class Work>
void run_or_throw(Job& job, const Model& model, Work work) {
  const SearchScope scope(job, model);
  if (const std::optional stopped = until_stopped([&] { work(scope.inquiry(model)); }))
    throw Stopped(*stopped);
}

}  // namespace heddle
