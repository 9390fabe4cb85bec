#include "checker/history/formats/nemesis.hpp"

#include <map>

#include "frontend/base/text.hpp"

namespace heddle::history {
namespace {

/// The operation that undoes this one, by the custom of Jepsen's nemeses; or nothing.
std::string undoing(const std::string& function) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 3> customs{
      {{"start", "stop"}, {"kill", "start"}, {"pause", "resume"}}};
  for (const auto& [begins, ends] : customs) {
    if (function.starts_with(begins)) return std::string(ends) + function.substr(begins.size());
  }
  return {};
}

}  // namespace

std::vector<Disturbance> find_disturbances(std::span<const Event> events, const Symbols& symbols) {
  struct Process {
    std::map<std::string, std::size_t> awaited;  ///< The open disturbances, by the operation that ends each.
    const Event* unanswered = nullptr;           ///< Jepsen logs each operation as it begins and as it ends.
    std::size_t latest = 0;
  };
  std::map<std::uint32_t, Process> processes;
  std::vector<Disturbance> found;
  for (const Event& event : events) {
    if (event.of_client) continue;
    const Time now = &event - events.data();
    Process& process = processes[event.process];
    const Event* const previous = std::exchange(process.unanswered, &event);
    const std::string undo = undoing(event.function);
    if (previous != nullptr && previous->function == event.function) {
      if (Time& end = found[process.latest].to; end != never) end = now;
      process.unanswered = nullptr;
    } else if (const auto ended = process.awaited.extract(event.function)) {
      process.latest = ended.mapped();
      found[process.latest].to = now;
      found[process.latest].what += " to " + printable(event.function);
    } else if (const auto open = process.awaited.find(undo); open != process.awaited.end()) {
      process.latest = open->second;
    } else {
      process.latest = found.size();
      if (!undo.empty()) process.awaited[undo] = process.latest;
      found.push_back({now, undo.empty() ? now : never, event.line,
                       printable(symbols.label_text(event.process)), printable(event.function)});
    }
  }
  return found;
}

}  // namespace heddle::history
