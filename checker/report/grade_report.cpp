#include "checker/report/grade_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/property_tree/ptree.hpp>
#include <boost/property_tree/xml_parser.hpp>
#include <map>
#include <sstream>

#include "checker/report/printing.hpp"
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

using Cells = std::vector<std::vector<std::string>>;

std::string in_capitals(Standing standing) { return boost::to_upper_copy(std::string(name(standing))); }

Cells rows_of_class(const std::vector<Grade>& grades) {
  Cells rows(1, std::vector<std::string>{"student", "result", "score", "reason"});
  std::map<std::string, int> bearers;
  for (const Grade& grade : grades) ++bearers[grade.student];
  for (const Grade& grade : grades) {
    const Trial& worst = grade.worst();
    const bool needs_id = bearers[grade.student] > 1 && !grade.id.empty();
    rows.push_back({needs_id ? fmt::format("{} ({})", grade.student, grade.id) : grade.student,
                    std::string(name(worst.standing)), fmt::format("{}/{}", grade.score(), grade.max_score()),
                    worst.reason});
  }
  return rows;
}

Cells rows_of_student(const Grade& grade) {
  Cells rows(1, std::vector<std::string>{"check", "result", "score", "reason"});
  for (const Trial& trial : grade.trials) {
    rows.push_back({trial.label(), std::string(name(trial.standing)),
                    fmt::format("{}/{}", trial.score(), trial.points), trial.reason});
  }
  return rows;
}

std::string sums_of_class(const std::vector<Grade>& grades) {
  std::map<Standing, std::size_t> counts;
  for (const Grade& grade : grades) ++counts[grade.worst().standing];
  std::vector<std::string> sums;
  sums.reserve(counts.size());
  for (const auto& [standing, count] : counts) sums.push_back(fmt::format("{} {}", count, name(standing)));
  return fmt::format("{}: {}", counted(grades.size(), "student"), fmt::join(sums, ", "));
}

Page page_of_grades(const std::vector<Grade>& grades) {
  if (grades.size() > 1)
    return {.banner = "GRADED",
            .headline = sums_of_class(grades),
            .panels = {Panel{.title = "Students", .table = rows_of_class(grades)}}};
  const Grade& grade = grades.front();
  Panel panel{.title = "Checks"};
  if (grade.worst().standing == Standing::Rejected) {
    panel.code.push_back(grade.worst().detail);
  } else {
    panel.table = rows_of_student(grade);
  }
  return {.banner = in_capitals(grade.worst().standing),
          .headline = fmt::format("{}: a score of {} of {}", printable(grade.submission), grade.score(),
                                  grade.max_score()),
          .panels = {panel}};
}

Json json_of(const Grade& grade) {
  Json checks = Json::array();
  for (const Trial& trial : grade.trials) {
    Json& check = checks.emplace_back(Json{{"command", trial.command},
                                           {"name", trial.label()},
                                           {"result", name(trial.standing)},
                                           {"score", trial.score()},
                                           {"max_score", trial.points}});
    if (!trial.kind.empty()) check["kind"] = trial.kind;
    if (!trial.reason.empty()) check["reason"] = trial.reason;
  }
  return {{"student", grade.student},
          {"id", grade.id},
          {"submission", grade.submission},
          {"result", name(grade.worst().standing)},
          {"score", grade.score()},
          {"max_score", grade.max_score()},
          {"passed", grade.count(Standing::Pass)},
          {"checks", checks},
          {"feedback", feedback_text(grade)},
          {"seconds", grade.seconds}};
}

/// Why a check was not passed. A fault that an earlier check has met is only pointed to.
std::string complaint_of(const Grade& grade, const Trial& trial) {
  const Trial& first =
      *std::ranges::find_if(grade.trials, [&](const Trial& each) { return each.has_same_cause(trial); });
  if (&first != &trial) return fmt::format("as for `{}`\n", printable(first.label()));
  return trial.standing == Standing::Rejected ? trial.detail
                                              : fmt::format("{}\n{}", printable(trial.reason), trial.detail);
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
  if (worst == Standing::Incomplete || worst == Standing::Ungraded) verdict = Verdict::Incomplete;
  std::string text = grades.size() == 1
                         ? feedback_text(grades.front())
                         : fmt::format("{}\n{}\n", table(rows_of_class(grades)), sums_of_class(grades));
  if (!not_graded.empty()) text += "\nnot graded:\n";
  for (const std::string& path : not_graded) text += fmt::format("  {}\n", printable(path));
  return {
      {verdict},
      text,
      {{"verdict", name(verdict)}, {"lab", lab}, {"submissions", submissions}, {"not_graded", not_graded}},
      page_of_grades(grades)};
}

std::string feedback_text(const Grade& grade) {
  const Trial& worst = grade.worst();
  const std::string head = fmt::format("{}  {}", in_capitals(worst.standing), printable(grade.submission));
  if (worst.standing == Standing::Rejected) return fmt::format("{}\n\n{}", head, worst.detail);
  std::string text = fmt::format("{}: {} of {} passed\nscore: {} of {}\n", head, grade.count(Standing::Pass),
                                 counted(grade.trials.size(), "check"), grade.score(), grade.max_score());
  for (const Trial& trial : grade.trials) {
    if (trial.standing != Standing::Pass)
      text += fmt::format("\n{}: {}", printable(trial.label()), complaint_of(grade, trial));
  }
  return text;
}

std::string gradescope_of(const Grade& grade) {
  Json tests = Json::array();
  for (const Trial& trial : grade.trials) {
    tests.push_back(
        Json{{"name", trial.label()},
             {"score", trial.score()},
             {"max_score", trial.points},
             {"output", trial.standing == Standing::Pass ? std::string() : complaint_of(grade, trial)}});
  }
  // In any other format, Gradescope would render what a student has written as HTML.
  return json_text(Json{{"score", grade.score()},
                        {"test_name_format", "text"},
                        {"test_output_format", "text"},
                        {"tests", tests}}) +
         "\n";
}

bool starts_as_feedback(std::string_view text) {
  const std::string_view head = text.substr(0, text.find('\n'));
  const std::string_view word = head.substr(0, head.find("  "));
  if (word == head) return false;
  if (word == "REJECTED") return text.substr(head.size()).starts_with("\n\n");
  return (word == "PASS" || word == "FAIL" || word == "INCOMPLETE" || word == "UNGRADED") &&
         (head.ends_with(" check passed") || head.ends_with(" checks passed"));
}

std::string csv_of(const std::vector<Grade>& grades) {
  std::string text = "submission,result,passed,checks,kind,reason,seconds,student,id,score,max_score\r\n";
  for (const Grade& grade : grades) {
    const Trial& worst = grade.worst();
    text += fmt::format("{},{},{},{},{},{},{:.2f},{},{},{},{}\r\n", csv_cell(grade.submission),
                        name(worst.standing), grade.count(Standing::Pass), grade.trials.size(), worst.kind,
                        csv_cell(worst.reason), grade.seconds, csv_cell(grade.student), grade.id,
                        grade.score(), grade.max_score());
  }
  return std::ranges::all_of(text, is_ascii) ? text : "\xEF\xBB\xBF" + text;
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
    suite.put("<xmlattr>.errors",
              grade.trials.size() - grade.count(Standing::Pass) - grade.count(Standing::Fail));
    suite.put("<xmlattr>.time", fmt::format("{:.3f}", grade.seconds));
    for (const Trial& trial : grade.trials) {
      xml::ptree& test = suite.add_child("testcase", {});
      test.put("<xmlattr>.classname", xml_text(grade.submission));
      test.put("<xmlattr>.name", xml_text(trial.label()));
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
