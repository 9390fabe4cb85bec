#include "checker/report/printing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "checker/report/style.hpp"
#include "checker/result/wording.hpp"

namespace heddle {
namespace {

/// In text, a table's number stands between two of these. `printable` lets none through from a user.
/// In JSON, the mark is a binary value, whose subtype is the number.
constexpr char mark_fence = '\0';

std::string compact(const Json& json) { return json.dump(-1, ' ', true, Json::error_handler_t::replace); }

/// Names and values are ASCII, so their length is their width.
void print_table(const Outcomes& outcomes, const Sink& sink, std::size_t most_rows) {
  const std::vector<Outcomes::Column>& columns = outcomes.columns();
  const std::size_t rows = columns.empty() ? 0 : std::min(outcomes.size(), most_rows);
  sink(counted(outcomes.size(), "outcome") + (rows == 0 ? "\n" : ":\n"));
  if (rows == 0) return;
  std::vector<std::size_t> widths;
  for (std::size_t column = 0; column < columns.size(); ++column) {
    std::size_t& width = widths.emplace_back(columns[column].name.size());
    for (std::size_t row = 0; row < rows; ++row) width = std::max(width, outcomes.text(row, column).size());
  }
  widths.back() = 0;
  const auto print_line = [&](auto cell) {
    std::string line;
    for (std::size_t column = 0; column < columns.size(); ++column)
      line.append("  ").append(padded(cell(column), widths[column]));
    sink(line += '\n');
  };
  print_line([&](std::size_t column) { return columns[column].name; });
  for (std::size_t row = 0; row < rows; ++row)
    print_line([&](std::size_t column) { return outcomes.text(row, column); });
  if (rows < outcomes.size()) sink(fmt::format("  ({} left out)\n", counted(outcomes.size() - rows, "row")));
}

void print_value(const Report& report, const Json& value, const Sink& sink) {
  if (value.is_binary()) {
    const Outcomes& outcomes = report.tables.at(value.get_binary().subtype());
    sink("[");
    for (std::size_t row = 0; row < outcomes.size(); ++row)
      sink((row == 0 ? "" : ",") + compact(json_of(outcomes, row)));
    sink("]");
  } else if (value.is_object() && !value.empty()) {
    const char* separator = "{";
    for (const auto& field : value.items()) {
      sink(std::exchange(separator, ",") + compact(field.key()) + ":");
      print_value(report, field.value(), sink);
    }
    sink("}");
  } else {
    sink(compact(value));
  }
}

void spell_out(const std::vector<Outcomes>& tables, Json& value) {
  if (value.is_binary()) {
    const Outcomes& outcomes = tables.at(value.get_binary().subtype());
    value = Json::array();
    for (std::size_t row = 0; row < outcomes.size(); ++row) value.push_back(json_of(outcomes, row));
  } else if (value.is_object()) {
    for (Json& field : value) spell_out(tables, field);
  }
}

}  // namespace

std::string text_mark(Report& report, const Outcomes& outcomes) {
  report.tables.push_back(outcomes);
  return mark_fence + std::to_string(report.tables.size() - 1) + mark_fence;
}

Json json_mark(Report& report, const Outcomes& outcomes) {
  report.tables.push_back(outcomes);
  return Json::binary({}, report.tables.size() - 1);
}

Json json_of(const Outcomes& outcomes, std::size_t row) {
  Json object = Json::object();
  // The names are distinct, so the search for an equal one, which `operator[]` makes, can be saved.
  auto& fields = object.get_ref<Json::object_t&>();
  fields.reserve(outcomes.columns().size());
  for (const Outcomes::Column& column : outcomes.columns()) {
    fields.emplace_back(column.name, std::visit([](const auto& plain) { return Json(plain); },
                                                outcomes.value(row, fields.size())));
  }
  return object;
}

void print_text(const Report& report, const Sink& sink, std::size_t most_rows) {
  std::string_view rest = report.text;
  for (std::size_t open = rest.find(mark_fence); open != std::string_view::npos && !report.tables.empty();
       open = rest.find(mark_fence)) {
    const std::size_t close = rest.find(mark_fence, open + 1);
    sink(rest.substr(0, open));
    print_table(report.tables.at(std::stoul(std::string(rest.substr(open + 1, close - open - 1)))), sink,
                most_rows);
    rest.remove_prefix(close + 1);
  }
  sink(rest);
}

void print_json(const Report& report, const Sink& sink) {
  print_value(report, report.json, sink);
  sink("\n");
}

Report spelt_out(Report report) {
  if (report.tables.empty()) return report;
  std::string text;
  print_text(report, [&](std::string_view piece) { text += piece; });
  report.text = std::move(text);
  spell_out(report.tables, report.json);
  report.tables.clear();
  return report;
}

}  // namespace heddle
