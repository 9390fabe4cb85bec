#include <fmt/format.h>

#include <charconv>
#include <string_view>

#include "checker/analysis/traces/traces.hpp"
#include "checker/report/traces_report.hpp"
#include "checker/tools/cli/model.hpp"

namespace heddle::cli {
namespace {

constexpr std::int64_t most_open_values = 1024;
constexpr std::uint64_t longest_trace = 1'000'000;

bool read_bound(std::string_view text, std::int32_t& bound) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), bound);
  return error == std::errc() && end == text.data() + text.size();
}

std::optional<ir::Range> open_range(const Settings& settings) {
  const std::optional given = settings.text("--open");
  if (!given) return std::nullopt;
  const std::string_view text = *given;
  const std::size_t dots = text.find("..");
  ir::Range range;
  if (dots == std::string_view::npos || !read_bound(text.substr(0, dots), range.low) ||
      !read_bound(text.substr(dots + 2), range.high) || range.low > range.high ||
      std::int64_t{range.high} - range.low >= most_open_values) {
    settings.refuse("--open", fmt::format("a range of 1 to {} values, such as 0..1", most_open_values));
  }
  return range;
}

Report run_traces(Call& call) {
  ModelJob job(call);
  traces::Options options{.open = open_range(job.settings), .shows_tries = call.flag("--tries").has_value()};
  options.limit = job.settings.count("--limit", 0).value_or(options.limit);
  options.max_length = job.settings.count("--max-length", 0, longest_trace).value_or(options.max_length);
  traces::check_traceable(job.model.program, options);
  const std::optional other_file = call.flag("--equals");
  if (!other_file) {
    const TracesResult result = traces::list_traces(job.inquiry(), options);
    return job.report(result, [&](const Circumstances& run) { return traces_report(result, run); });
  }
  const Model other = load_model(call, *other_file);
  traces::check_traceable(other.program, options);
  const EqualityResult result = traces::compare_traces(job.inquiry(), job.inquiry(other), options);
  return job.report(result, [&](const Circumstances& run) { return equality_report(result, run); });
}

}  // namespace

Command traces_command() {
  const traces::Options usual;
  Flags flags =
      Flags{{"--open", "LO..HI", "Give the denotation: a read of an int may give any of these values"},
            {"--tries", "", "Show failed tries to take a lock or to enter a region"},
            {"--limit", "N", fmt::format("List at most this many traces (default: {})", usual.limit)},
            {"--max-length", "N",
             fmt::format("Follow traces for this many actions (default: {})", usual.max_length)},
            {"--equals", "MODEL", "In place of a list, say whether this model has the same traces"}} +
      model_flags() + search_flags();
  return {.name = "traces",
          .summary = "List a model's traces in Brookes's notation, or compare them with another's",
          .example = "heddle traces models/brookes/two-increments.hed --open 0..1",
          .operand = "MODEL",
          .flags = std::move(flags),
          .run = run_traces};
}

}  // namespace heddle::cli
