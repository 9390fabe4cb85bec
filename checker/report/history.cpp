#include "checker/report/history.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "frontend/base/text.hpp"

namespace heddle {
namespace {

using Json = nlohmann::ordered_json;

std::string file_name(const HistoryResult& result) {
  return result.file == "-" ? "standard input" : printable(result.file);
}

std::string_view why_stopped(Stop stop) {
  switch (stop) {
    case Stop::Interrupt: return "the check was interrupted";
    case Stop::Time: return "the time limit was reached";
    case Stop::Memory: return "the memory limit was reached";
    case Stop::States:
    case Stop::Disk:
    case Stop::Size: break;
  }
  return "a limit was reached";
}

std::string figures(const HistoryResult& result) {
  return fmt::format("{} operation{}{}, {:.3f} s", result.operations, result.operations == 1 ? "" : "s",
                     result.pending == 0 ? "" : fmt::format(" ({} pending)", result.pending), result.seconds);
}

void print_violation(std::ostream& out, const HistoryResult& result) {
  constexpr std::size_t most_drawn = 40;
  out << fmt::format("VIOLATED  {} is not a linearizable {}\n  {}: {}\n\n", file_name(result), result.type,
                     result.pattern, result.message);
  const std::span<const Bar> drawn = std::span(result.core).last(std::min(result.core.size(), most_drawn));
  if (drawn.size() < result.core.size()) {
    out << fmt::format("  ({} earlier operations are left out; --json lists all)\n",
                       result.core.size() - drawn.size());
  }
  out << draw_timeline(drawn) << '\n';
  if (result.line != 0) out << fmt::format("  no order gets past the return of line {}\n", result.line);
  out << "  " << figures(result) << '\n';
}

void print_witness(std::ostream& out, std::span<const Bar> order) {
  for (const Bar& bar : order) {
    out << fmt::format("  line {:<7} {:<4} {}{}\n", bar.line, bar.who, bar.what,
                       bar.ret ? "" : "  (pending)");
  }
}

Json to_json(std::span<const Bar> bars) {
  Json list = Json::array();
  for (const Bar& bar : bars) {
    list.push_back(
        {{"line", bar.line}, {"process", bar.who}, {"operation", bar.what}, {"pending", !bar.ret}});
  }
  return list;
}

Json to_json(const HistoryResult& result) {
  Json object{{"verdict", name(result.verdict)}, {"file", result.file}, {"type", result.type}};
  if (result.verdict == Verdict::Violated) {
    object["kind"] = name(Kind::NotLinearizable);
    object["pattern"] = result.pattern;
    object["core"] = to_json(result.core);
  }
  if (result.verdict == Verdict::Incomplete) {
    object["message"] = why_stopped(result.stop);
  } else if (!result.message.empty()) {
    object["message"] = result.message;
  }
  if (result.line != 0) object["line"] = result.line;
  if (result.verdict == Verdict::Error) return object;
  if (result.witness) object["witness"] = to_json(*result.witness);
  object["operations"] = result.operations;
  object["pending"] = result.pending;
  object["seconds"] = result.seconds;
  return object;
}

}  // namespace

void print_history(std::ostream& out, const HistoryResult& result) {
  switch (result.verdict) {
    case Verdict::Verified:
      out << fmt::format("VERIFIED  {} is a linearizable {}: {}\n", file_name(result), result.type,
                         figures(result));
      if (result.witness) print_witness(out, *result.witness);
      return;
    case Verdict::Violated: print_violation(out, result); return;
    case Verdict::Error:
      out << fmt::format("{}{}: error: {}\n", file_name(result),
                         result.line == 0 ? "" : fmt::format(":{}", result.line), result.message);
      return;
    case Verdict::Incomplete:
      out << fmt::format("INCOMPLETE  {}: {}; nothing is proved\n", file_name(result),
                         why_stopped(result.stop));
      return;
  }
}

void print_history_totals(std::ostream& out, std::span<const HistoryResult> results) {
  std::vector<std::string> parts;
  for (const Verdict verdict : {Verdict::Verified, Verdict::Violated, Verdict::Incomplete, Verdict::Error}) {
    if (const auto count = std::ranges::count(results, verdict, &HistoryResult::verdict); count > 0) {
      parts.push_back(fmt::format("{} {}", count, verdict == Verdict::Error ? "in error" : name(verdict)));
    }
  }
  out << fmt::format("\n{} files: {}\n", results.size(), fmt::join(parts, ", "));
}

void print_histories_json(std::ostream& out, std::span<const HistoryResult> results) {
  Json object;
  if (results.size() == 1) {
    object = to_json(results.front());
  } else {
    object["verdict"] = name(worst(results));
    if (worst(results) == Verdict::Violated) object["kind"] = name(Kind::NotLinearizable);
    for (const HistoryResult& result : results) object["files"].push_back(to_json(result));
  }
  out << object.dump(-1, ' ', true, Json::error_handler_t::replace) << '\n';
}

}  // namespace heddle
