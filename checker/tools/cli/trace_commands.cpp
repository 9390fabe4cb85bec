#include <fmt/format.h>

#include "checker/result/wording.hpp"
#include "checker/tools/cli/command.hpp"

namespace heddle::cli {
namespace {

ValueRange range_of(const OptionText& given) {
  const std::size_t dots = given.value.find("..");
  const std::optional low = parse_integer<std::int32_t>(given.value.substr(0, dots));
  const std::optional high =
      parse_integer<std::int32_t>(dots == std::string::npos ? "" : given.value.substr(dots + 2));
  if (low && high && ValueRange{*low, *high}.is_valid()) return {*low, *high};
  given.refuse(fmt::format("a range of 1 to {} values, such as 0..1", ValueRange::most_values));
}

Flags trace_flags(Request& request) {
  constexpr std::uint64_t longest_trace = 1'000'000;
  TraceOptions& options = request.traces;
  return Flags{{"--open", "LO..HI", "Give the denotation: a read of an int may give any of these values",
                [&](const OptionText& given) { options.open = range_of(given); }},
               switch_flag("--tries", "Show failed tries to take a lock or to enter a region",
                           options.shows_tries),
               {"--limit", "N", fmt::format("List at most this many traces (default: {})", options.limit),
                [&](const OptionText& given) { options.limit = given.count(0); }},
               {"--max-length", "N",
                fmt::format("Follow traces for this many actions (default: {})", options.max_length),
                [&](const OptionText& given) { options.max_length = given.count(0, longest_trace); }},
               text_flag("--equals", "MODEL",
                         "In place of a list, say whether this model has the same traces", request.equals)} +
         usual_flags(request);
}

Report run_traces(Call& call) {
  const Request& request = call.request;
  const Model model = call.load();
  if (!request.equals) return call.report(model, list_traces(call.job, model, request.traces));
  // An error must come while its model is the last that was read.
  call.job.adopt(model);
  require_traces(model, request.traces);
  const Model other = call.load(*request.equals, request.model);
  return call.report(model, compare_traces(call.job, model, other, request.traces));
}

}  // namespace

Command traces_command() {
  return {.name = "traces",
          .summary = "List a model's traces in Brookes's notation, or compare them with another's",
          .example = "heddle traces models/brookes/two-increments.hed --open 0..1",
          .flags = trace_flags,
          .run = run_traces};
}

Command granularity_command() {
  const auto flags = [](Request& request) {
    return Flags{globals_flag(request)} + without(usual_flags(request), {"--granularity"});
  };
  const auto run = [](Call& call) {
    ModelOptions options = call.request.model;
    options.granularity = ModelOptions::Granularity::Access;
    const Model model = call.load(call.request.operands.front(), options);
    return call.report(model, compare_granularities(call.job, model, call.request.globals));
  };
  return {.name = "granularity",
          .summary = "Compare a model's races and outcomes at access and at word granularity",
          .example = "heddle granularity models/brookes/two-writes.hed --word-bits 1",
          .flags = flags,
          .run = run};
}

}  // namespace heddle::cli
