#include <fmt/format.h>

#include "checker/report/dot.hpp"
#include "checker/result/wording.hpp"
#include "checker/story/drawing.hpp"
#include "checker/tools/cli/model.hpp"
#include "frontend/base/text.hpp"

namespace heddle::cli {
namespace {

constexpr std::uint64_t usual_graph_size = 1000;

Report run_graph(Call& call) {
  ModelJob job(call);
  const Inquiry inquiry = job.inquiry();
  const std::uint64_t most = job.settings.count("--max-states", 1).value_or(usual_graph_size);
  Drawing drawing;
  const std::optional stopped = until_stopped([&] {
    System system(inquiry.program, {inquiry.reductions}, inquiry.watch);
    drawing = drawing_of(system, most);
  });
  const Circumstances run = job.finish();
  if (stopped) {
    const std::string message = stopped->reason != Stop::States
                                    ? stop_text(*stopped, run.limits)
                                    : fmt::format(
                                          "the graph has more than {}, too many to draw; make the model "
                                          "smaller, or raise `--max-states`",
                                          counted(most, "state"));
    return {.verdict = Verdict::Incomplete,
            .text = fmt::format("{}  {}\n", Style().banner(Verdict::Incomplete), printable(message)),
            .json = {{"verdict", name(Verdict::Incomplete)}, {"message", message}},
            .is_refusal = true};
  }
  std::size_t edges = 0;
  std::size_t violating = 0;
  for (const Drawing::Node& node : drawing.nodes) {
    edges += node.edges.size();
    violating += node.violation.empty() ? 0 : 1;
  }
  std::vector<std::string> title{run.file};
  title.insert(title.end(), run.settings.begin(), run.settings.end());
  const std::string dot =
      dot_of(drawing, fmt::format("{}, --reduce {}: {}, {}", fmt::join(title, ", "),
                                  job.settings.text("--reduce").value_or("all"),
                                  counted(drawing.nodes.size(), "state"), counted(edges, "transition")));
  return {Verdict::Verified,
          dot,
          {{"verdict", unchecked_verdict},
           {"states", drawing.nodes.size()},
           {"transitions", edges},
           {"violating", violating},
           {"dot", dot}}};
}

}  // namespace

Command graph_command() {
  Flags flags = model_flags() + search_flags();
  for (Flag& flag : flags) {
    if (flag.name == "--jobs") flag.help = "No effect here: one worker";
    if (flag.name == "--max-states")
      flag.help = fmt::format("Refuse a graph with more states (default: {})", usual_graph_size);
  }
  return {.name = "graph",
          .summary = "Print the state graph of a small model as Graphviz DOT",
          .example = "heddle graph models/lost-update.hed --reduce none | dot -Tsvg > graph.svg",
          .operand = "MODEL",
          .flags = std::move(flags),
          .run = run_graph};
}

}  // namespace heddle::cli
