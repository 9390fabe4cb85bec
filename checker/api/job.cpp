#include "checker/api/job.hpp"

#include <algorithm>
#include <filesystem>

#include "checker/api/option_text.hpp"
#include "checker/platform/input_file.hpp"
#include "checker/platform/memory.hpp"
#include "checker/platform/pause.hpp"
#include "checker/platform/team.hpp"
#include "frontend/base/text.hpp"
#include "frontend/driver/compile.hpp"
#include "frontend/ir/program.hpp"

namespace heddle {

Job::Job(const RunOptions& options, Network* processes) : network(processes), given_(options) {
  apply(options);
}

void Job::apply(const RunOptions& options) {
  timer_ = {};
  options_ = options;
  const std::size_t sharers = network != nullptr ? network->neighbours() : 1;
  limits_ = {options.max_memory ? *options.max_memory : default_memory_limit() / sharers, options.max_time,
             options.max_states};
  watch.max_states = options.max_states.value_or(UINT64_MAX);
  watch.deadline.reset();
  if (!options.max_time) return;
  if (!has_threads) {
    constexpr double longest = 1e9;
    watch.deadline = start_ + std::chrono::milliseconds(
                                  static_cast<std::int64_t>(1000 * std::min(*options.max_time, longest)));
    return;
  }
  timer_ = std::jthread([this, seconds = *options.max_time](const std::stop_token& done) {
    while (elapsed() < seconds) {
      if (!pause_for(seconds - elapsed(), done)) return;
    }
    watch.stop(Stop::Time);
  });
}

void Job::restart() {
  timer_ = {};
  watch.resume();
  start_ = std::chrono::steady_clock::now();
  apply(options_);
}

void Job::adopt(const Model& model) {
  RunOptions options = given_;
  for (const auto& [name, line] : model.program().search_options)
    OptionText{name, line.value, line.place}.fill(options);
  if (options != options_) apply(options);
}

std::shared_ptr<const Source> Job::read(const std::string& path, const ModelOptions& options,
                                        const SavedResult& saved) const {
  const auto read_one = [&](const std::string& name) {
    return Source(name, read_bytes(name, Source::max_bytes, watch));
  };
  Source source = read_one(path);
  const CompileOptions all = compile_options_of(options, saved);
  frontend_for(source, all).gather(source, all, [&](const std::filesystem::path& further) {
    // To read a pipe or a terminal might take for ever.
    std::error_code missing;
    if (std::filesystem::is_other(further, missing))
      throw InputError(printable(further.string()) + " is no ordinary file");
    return read_one(further.string());
  });
  return std::make_shared<const Source>(std::move(source));
}

void Job::within_memory(const std::function<void()>& work) const {
  constexpr std::size_t least_room = std::size_t{16} << 20U;
  const std::optional stopped = until_stopped([&] {
    const MemoryLimit limit(std::max<std::size_t>(limits_.memory, memory_in_use() + least_room));
    work();
  });
  if (stopped) throw Stopped(*stopped);
}

std::size_t Job::workers() const {
  return std::clamp<std::size_t>(options_.jobs ? *options_.jobs : Team::cores(), 1, affordable_threads());
}

}  // namespace heddle
