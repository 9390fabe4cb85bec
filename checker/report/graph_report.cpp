#include <fmt/format.h>

#include <array>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/graphviz.hpp>
#include <sstream>

#include "checker/api/option_text.hpp"
#include "checker/report/parts.hpp"
#include "checker/result/wording.hpp"
#include "frontend/base/text.hpp"

namespace heddle {
namespace {

/// Boost's own escapes leave the backslash and the ampersand, to which Graphviz gives a meaning.
std::string escaped(std::string_view text) {
  std::string out;
  for (const char letter : printable(text)) {
    if (letter == '"' || letter == '\\') out += '\\';
    out += letter == '&' ? std::string("&amp;") : std::string(1, letter);
  }
  return out;
}

std::string attributes_of(const Drawing::Node& node, bool is_initial) {
  std::string label;
  for (const std::string& line : node.lines) label += escaped(line) + "\\l";
  if (!node.violation.empty()) label += "VIOLATION: " + escaped(node.violation) + "\\l";
  return fmt::format(R"([label="{}"{}{}{}])", label, is_initial ? ", penwidth=3" : "",
                     node.is_final ? ", peripheries=2" : "",
                     !node.violation.empty() ? R"(, color="#b3261e", fillcolor="#fde0dd")"
                     : node.is_final         ? R"(, fillcolor="#ddf3df")"
                                             : "");
}

std::string attributes_of(const Drawing::Edge& edge) {
  constexpr std::array colours{"#0b5cad", "#a34a00", "#1a7a4a", "#8a3aa8", "#0a7480", "#77650a"};
  return fmt::format(R"([label=" {0}", color="{1}", fontcolor="{1}"])", escaped(edge.label),
                     colours.at(edge.thread % colours.size()));
}

std::string dot_of(const Drawing& drawing, const std::string& title) {
  using Graph = boost::adjacency_list<boost::vecS, boost::vecS, boost::bidirectionalS, boost::no_property,
                                      Drawing::Edge>;
  Graph graph(drawing.nodes.size());
  for (std::size_t from = 0; from < drawing.nodes.size(); ++from) {
    for (const Drawing::Edge& edge : drawing.nodes[from].edges) boost::add_edge(from, edge.to, edge, graph);
  }
  std::ostringstream dot;
  boost::write_graphviz(
      dot, graph,
      [&](std::ostream& out, std::size_t node) { out << attributes_of(drawing.nodes[node], node == 0); },
      [&](std::ostream& out, Graph::edge_descriptor edge) { out << attributes_of(graph[edge]); },
      [&](std::ostream& out) {
        out << "graph [label=\"" << escaped(title) << "\", labelloc=t, fontname=Helvetica];\n"
            << "node [shape=box, style=\"rounded,filled\", fillcolor=white, fontname=Helvetica, "
               "fontsize=11];\n"
            << "edge [fontname=Helvetica, fontsize=10];\n";
      });
  return dot.str();
}

}  // namespace

Report report_of(const Drawing& drawing, const Circumstances& run, por::Reductions reductions) {
  std::size_t edges = 0;
  std::size_t violating = 0;
  for (const Drawing::Node& node : drawing.nodes) {
    edges += node.edges.size();
    violating += node.violation.empty() ? 0 : 1;
  }
  const std::string dot =
      dot_of(drawing, fmt::format("{}, --reduce {}: {}, {}", title_text(run), name(reductions),
                                  counted(drawing.nodes.size(), "state"), counted(edges, "transition")));
  return {{.is_unchecked = true},
          dot,
          {{"verdict", unchecked_verdict},
           {"states", drawing.nodes.size()},
           {"transitions", edges},
           {"violating", violating},
           {"dot", dot}}};
}

}  // namespace heddle
