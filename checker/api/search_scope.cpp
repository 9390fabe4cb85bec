#include "checker/api/search_scope.hpp"

#include "checker/platform/pause.hpp"
#include "checker/platform/team.hpp"

namespace heddle {
namespace {

Job& adopting(Job& job, const Model& model) {
  job.adopt(model);
  return job;
}

}  // namespace

SearchScope::SearchScope(Job& job, const Model& model)
    : SearchScope(adopting(job, model), &model.program()) {}

SearchScope::SearchScope(Job& job, const ir::Program* program) : workers(job.workers()), job_(job) {
  if (program != nullptr && job.network != nullptr)
    cluster_ = std::make_unique<cluster::Cluster>(*program, *job.network);
  const bool reports_progress = program != nullptr && job.on_progress;
  if (has_threads && (reports_progress || !is_heap_counted)) {
    monitor_ = std::jthread([this, reports_progress, before = is_heap_counted ? 0 : resident_memory()](
                                const std::stop_token& done) { monitor(done, reports_progress, before); });
  }
  limit_.emplace(job.limits().memory);
}

Inquiry SearchScope::inquiry(const Model& model) const {
  if (cluster_ && !cluster_->leads()) {
    cluster_->follow(job_.watch, workers);
    throw Stopped(Stop::Bound, "process 0 has the result");
  }
  return {model.source(),
          model.program(),
          job_.watch,
          job_.options().reductions.value_or(por::Reductions::all()),
          {.jobs = workers, .thresholds = job_.thresholds, .searcher = cluster_.get()}};
}

// Where the heap is counted this must not allocate, since that may throw while the limit holds. Elsewhere no
// allocation is refused, so it samples what the process has gained.
void SearchScope::monitor(const std::stop_token& done, bool reports_progress, std::size_t resident_before) {
  const double first_report = job_.elapsed() + 1;
  double next_report = first_report;
  while (pause_for(is_heap_counted ? 0.25 : 0.005, done)) {
    const std::size_t memory =
        is_heap_counted ? memory_in_use() : std::max(resident_memory(), resident_before) - resident_before;
    if (!is_heap_counted && memory > job_.limits().memory) job_.watch.stop(Stop::Memory);
    if (!reports_progress || job_.elapsed() < next_report) continue;
    job_.on_progress({job_.watch.states(), memory, job_.elapsed(), false, job_.watch.frontier()});
    next_report += 0.25;
  }
  if (next_report > first_report) job_.on_progress({job_.watch.states(), 0, job_.elapsed(), true});
}

}  // namespace heddle
