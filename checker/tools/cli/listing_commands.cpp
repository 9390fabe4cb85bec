#include <fmt/format.h>

#include "checker/result/wording.hpp"
#include "checker/tools/cli/command.hpp"

namespace heddle::cli {
namespace {

Report run_graph(Call& call) {
  const Model model = call.load();
  Job& job = call.job;
  try {
    const Drawing drawing = draw_graph(job, model);
    return report_of(drawing, circumstances_of(job, model, call.presentation()),
                     job.options().reductions.value_or(por::Reductions::all()));
  } catch (const Stopped& stopped) {
    const std::string too_large = fmt::format(
        "the graph has more than {}, too many to draw; make the model smaller, or raise `--max-states`",
        counted(job.limits().states.value_or(usual_graph_size), "state"));
    Report report =
        incomplete_report(stopped.reason == Stop::States ? too_large : stop_text(stopped, job.limits()), {});
    report.is_refusal = true;
    return report;
  }
}

}  // namespace

Command graph_command() {
  const auto flags = [](Request& request) {
    Flags all = usual_flags(request);
    for (Flag& flag : all) {
      if (flag.name == "--jobs") flag.help = "No effect here: one worker";
      if (flag.name == "--max-states")
        flag.help = fmt::format("Refuse a graph with more states (default: {})", usual_graph_size);
    }
    return all;
  };
  return {.name = "graph",
          .summary = "Print the state graph of a small model as Graphviz DOT",
          .example = "heddle graph models/lost-update.hed --reduce none | dot -Tsvg > graph.svg",
          .flags = flags,
          .run = run_graph,
          .has_page = false};
}

Command ir_command() {
  const auto run = [](Call& call) { return listing_report("ir", call.load().ir_text()); };
  return {.name = "ir",
          .summary = "Print the register code that a model compiles to",
          .example = "heddle ir models/peterson.hed",
          .flags = model_flags,
          .run = run,
          .has_page = false};
}

}  // namespace heddle::cli
