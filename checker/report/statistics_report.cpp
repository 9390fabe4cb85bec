#include <fmt/format.h>

#include "checker/report/parts.hpp"
#include "checker/report/style.hpp"
#include "checker/result/wording.hpp"

namespace heddle {
namespace {

using Row = std::vector<std::string>;

std::string interleavings_text(const Statistics& statistics) {
  if (!statistics.interleavings)
    return statistics.is_endless ? "infinitely many: an execution can go on for ever"
                                 : "too many states to count them";
  const std::string& digits = *statistics.interleavings;
  if (digits.size() <= 18) return with_commas(std::stoll(digits));
  return fmt::format("{}.{} x 10^{}", digits.front(), digits.substr(1, 2), digits.size() - 1);
}

std::vector<Row> stage_rows(const std::vector<Statistics::Stage>& stages) {
  std::vector<Row> rows{{"reduction", "states", "transitions", "gain"}};
  const Statistics::Stage* before = nullptr;
  for (const Statistics::Stage& stage : stages) {
    const auto figure = [&](std::uint64_t count) {
      return (stage.is_complete ? "" : "over ") + with_commas(static_cast<std::int64_t>(count));
    };
    std::string gain;
    if (before != nullptr && stage.is_complete &&
        (before->is_complete || before->effort.states > stage.effort.states)) {
      gain =
          fmt::format("{}{:.1f} times", before->is_complete ? "" : "over ",
                      static_cast<double>(before->effort.states) / static_cast<double>(stage.effort.states));
    }
    const std::string name = (before == nullptr ? "" : "+ ") + stage.reduction;
    const bool tells_nothing = !stage.is_complete && stage.effort.states < stages.back().effort.states;
    rows.push_back(tells_nothing
                       ? Row{name, "not finished", "", ""}
                       : Row{name, figure(stage.effort.states), figure(stage.effort.transitions), gain});
    before = &stage;
  }
  return rows;
}

Json sharing_json(const std::vector<Statistics::Sharing>& all) {
  Json list = Json::array();
  for (const Statistics::Sharing& one : all)
    list.push_back({{"name", one.name}, {"line", one.line}, {"shared", one.is_shared}});
  return list;
}

std::string statistics_text(const Statistics& statistics) {
  std::vector<Row> rows{{"interleavings", interleavings_text(statistics)}};
  for (const bool is_shared : {true, false}) {
    std::vector<std::string> names;
    for (const Statistics::Sharing& global : statistics.globals) {
      if (global.is_shared == is_shared) names.push_back(global.name);
    }
    if (!names.empty()) rows.push_back({is_shared ? "shared globals" : "unshared globals", listed(names)});
  }
  for (const Statistics::Sharing& site : statistics.sites) {
    const char* const label = site.is_shared               ? "shared objects"
                              : statistics.saw_all_objects ? "private objects"
                                                           : "private so far";
    rows.push_back({label, fmt::format("{} on line {}", site.name, site.line)});
  }
  for (const std::vector<std::string>& threads : statistics.interchangeable)
    rows.push_back({"interchangeable", listed(threads)});
  for (const std::string& cause : statistics.causes_of_size) rows.push_back({"size", cause});
  return "\n" + table(stage_rows(statistics.stages)) + "\n" + table(rows);
}

Json statistics_json(const Statistics& statistics) {
  Json stages = Json::array();
  for (const Statistics::Stage& stage : statistics.stages) {
    stages.push_back({{"reduction", stage.reduction},
                      {"states", stage.effort.states},
                      {"transitions", stage.effort.transitions},
                      {"complete", stage.is_complete}});
  }
  const Json uncounted = statistics.is_endless ? Json("infinite") : Json();
  return {{"stages", stages},
          {"interleavings", statistics.interleavings ? Json(*statistics.interleavings) : uncounted},
          {"globals", sharing_json(statistics.globals)},
          {"allocation_sites", sharing_json(statistics.sites)},
          {"interchangeable", statistics.interchangeable},
          {"causes_of_size", statistics.causes_of_size}};
}

}  // namespace

void add_statistics(const Statistics& statistics, Report& report) {
  const std::string text = statistics_text(statistics);
  report.text += text;
  report.page.panels.push_back({.title = "Statistics", .code = {text}});
  report.json["stats"] = statistics_json(statistics);
}

}  // namespace heddle
