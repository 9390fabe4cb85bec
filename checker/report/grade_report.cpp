#include "checker/report/grade_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/property_tree/ptree.hpp>
#include <boost/property_tree/xml_parser.hpp>
#include <map>
#include <sstream>

#include "checker/report/style.hpp"
#include "checker/result/wording.hpp"
#include "frontend/base/text.hpp"

namespace heddle {
namespace {

/// A spreadsheet would run a cell that starts like a formula, so such a one gets an apostrophe.
std::string csv_cell(std::string_view text) {
  const std::string cell = boost::replace_all_copy(printable(text), "\"", "\"\"");
  const std::size_t first = cell.find_first_not_of(' ');
  const bool is_formula = first != std::string::npos && cell.find_first_of("=+-@") == first;
  return fmt::format("\"{}{}\"", is_formula ? "'" : "", cell);
}

/// XML has no way to write control characters, or these two.
std::string xml_text(std::string_view text) {
  std::string safe = printable_lines(text);
  boost::replace_all(safe, "\xEF\xBF\xBE", "<U+FFFE>");
  boost::replace_all(safe, "\xEF\xBF\xBF", "<U+FFFF>");
  return safe;
}

std::string grades_table(const std::vector<Grade>& grades) {
  std::vector<std::vector<std::string>> rows{{"submission", "result", "checks", "reason"}};
  std::map<Standing, std::size_t> counts;
  for (const Grade& grade : grades) {
    const Trial& worst = grade.worst();
    ++counts[worst.standing];
    rows.push_back({grade.submission, std::string(name(worst.standing)),
                    fmt::format("{}/{}", grade.count(Standing::Pass), grade.trials.size()), worst.reason});
  }
  std::vector<std::string> sums;
  sums.reserve(counts.size());
  for (const auto& [standing, count] : counts) sums.push_back(fmt::format("{} {}", count, name(standing)));
  return fmt::format("{}\n{}: {}\n", table(rows), counted(grades.size(), "submission"),
                     fmt::join(sums, ", "));
}

Json json_of(const Grade& grade) {
  Json checks = Json::array();
  for (const Trial& trial : grade.trials) {
    Json& check = checks.emplace_back(Json{{"command", trial.command}, {"result", name(trial.standing)}});
    if (!trial.kind.empty()) check["kind"] = trial.kind;
    if (!trial.reason.empty()) check["reason"] = trial.reason;
  }
  return {{"submission", grade.submission},        {"result", name(grade.worst().standing)},
          {"passed", grade.count(Standing::Pass)}, {"checks", checks},
          {"feedback", feedback_text(grade)},      {"seconds", grade.seconds}};
}

}  // namespace

Report report_of(const std::string& lab, const std::vector<Grade>& grades,
                 const std::vector<std::string>& not_graded) {
  Standing worst = Standing::Pass;
  Json submissions = Json::array();
  for (const Grade& grade : grades) {
    worst = std::max(worst, grade.worst().standing);
    submissions.push_back(json_of(grade));
  }
  Verdict verdict = worst == Standing::Pass ? Verdict::Verified : Verdict::Violated;
  if (worst == Standing::Incomplete) verdict = Verdict::Incomplete;
  std::string text = grades.size() == 1 ? feedback_text(grades.front()) : grades_table(grades);
  if (!not_graded.empty()) text += "\nnot graded:\n";
  for (const std::string& path : not_graded) text += fmt::format("  {}\n", printable(path));
  return {
      {verdict},
      text,
      {{"verdict", name(verdict)}, {"lab", lab}, {"submissions", submissions}, {"not_graded", not_graded}}};
}

std::string feedback_text(const Grade& grade) {
  const Trial& worst = grade.worst();
  const std::string head = fmt::format("{}  {}", boost::to_upper_copy(std::string(name(worst.standing))),
                                       printable(grade.submission));
  if (worst.standing == Standing::Rejected) return fmt::format("{}\n\n{}", head, worst.detail);
  std::string text = fmt::format("{}: {} of {} passed\n", head, grade.count(Standing::Pass),
                                 counted(grade.trials.size(), "check"));
  for (const Trial& trial : grade.trials) {
    if (trial.standing != Standing::Pass)
      text += fmt::format("\n{}: {}\n{}", printable(trial.command), printable(trial.reason), trial.detail);
  }
  return text;
}

bool starts_as_feedback(std::string_view text) {
  const std::string_view head = text.substr(0, text.find('\n'));
  const std::string_view word = head.substr(0, head.find("  "));
  if (word == head) return false;
  if (word == "REJECTED") return text.substr(head.size()).starts_with("\n\n");
  return (word == "PASS" || word == "FAIL" || word == "INCOMPLETE") &&
         (head.ends_with(" check passed") || head.ends_with(" checks passed"));
}

std::string csv_of(const std::vector<Grade>& grades) {
  std::string text = "submission,result,passed,checks,kind,reason,seconds\r\n";
  for (const Grade& grade : grades) {
    const Trial& worst = grade.worst();
    text += fmt::format("{},{},{},{},{},{},{:.2f}\r\n", csv_cell(grade.submission), name(worst.standing),
                        grade.count(Standing::Pass), grade.trials.size(), worst.kind, csv_cell(worst.reason),
                        grade.seconds);
  }
  const bool is_ascii = std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
  return is_ascii ? text : "\xEF\xBB\xBF" + text;
}

std::string junit_of(const std::string& lab, const std::vector<Grade>& grades) {
  namespace xml = boost::property_tree;
  xml::ptree document;
  xml::ptree& suites = document.add_child("testsuites", {});
  suites.put("<xmlattr>.name", xml_text(lab));
  for (const Grade& grade : grades) {
    xml::ptree& suite = suites.add_child("testsuite", {});
    suite.put("<xmlattr>.name", xml_text(grade.submission));
    suite.put("<xmlattr>.tests", grade.trials.size());
    suite.put("<xmlattr>.failures", grade.count(Standing::Fail));
    suite.put("<xmlattr>.errors", grade.count(Standing::Rejected) + grade.count(Standing::Incomplete));
    suite.put("<xmlattr>.time", fmt::format("{:.3f}", grade.seconds));
    for (const Trial& trial : grade.trials) {
      xml::ptree& test = suite.add_child("testcase", {});
      test.put("<xmlattr>.classname", xml_text(grade.submission));
      test.put("<xmlattr>.name", xml_text(trial.command));
      if (trial.standing == Standing::Pass) continue;
      xml::ptree& problem =
          test.put(trial.standing == Standing::Fail ? "failure" : "error", xml_text(trial.detail));
      problem.put("<xmlattr>.type", trial.kind.empty() ? std::string(name(trial.standing)) : trial.kind);
      problem.put("<xmlattr>.message", xml_text(trial.reason));
    }
  }
  std::ostringstream text;
  xml::write_xml(text, document, xml::xml_writer_make_settings<std::string>(' ', 2));
  return text.str();
}

}  // namespace heddle
