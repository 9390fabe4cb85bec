// The part of `Narrator` that puts one event into words.

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "checker/result/wording.hpp"
#include "checker/story/channels.hpp"
#include "checker/story/database/words.hpp"
#include "checker/story/narrator.hpp"

namespace heddle {

namespace {

using ir::Op;
using What = Event::What;

/// For a case of a `select` that passes no message.
std::string words_for_case(std::string_view text) {
  if (text.starts_with("for")) return "finds it closed";
  if (text.starts_with("default")) return "takes the default";
  return text.find("timeout") != std::string_view::npos ? "times out" : "takes this case";
}

ir::Type slot_type(const ir::Program& program, const Site& site) {
  return program.functions[site.function].slots[site.op == Op::Note ? site.in[0].index() : site.out].type;
}

}  // namespace

std::optional<std::string> Narrator::choice_in(const Event& event) const {
  if (event.what == What::Value && event.site->instruction->chooses_position)
    return fmt::format("element[{}]", event.after);
  if (event.what == What::Value) return names_.value(slot_type(program, *event.site), event.after);
  if (event.what == What::Wakes) return names_.thread(simulator.number_of(Address(event.after)));
  if (event.what == What::Write && event.with_buffer) return "drain " + names_.cell(event.cell.address());
  if (event.what == What::Picks) return fmt::format("line {}", event.site->instruction->place.line);
  if (const std::optional message = message_in(event, simulator.system(), names_))
    return heddle::describe(*message);
  if (event.what == What::TimesOut) return "time out";
  return event.what == What::WakesSpuriously ? std::optional("spuriously") : std::nullopt;
}

std::optional<std::string> Narrator::describe(std::uint32_t thread, const Event& event,
                                              Wording wording) const {
  const auto object = [&] { return names_.object(event.cell.object); };
  const auto cell = [&] { return names_.cell(event.cell.address()); };
  const auto value = [&](Word word) { return names_.value(program.variables[event.variable].type, word); };
  // A channel goes by the name of its global, so to name it says nothing.
  if ((event.what == What::Read || event.what == What::Write) &&
      ir::channel_type_of(program, program.variables[event.variable].type) != ir::no_index &&
      cell() == value(event.after) && (event.what == What::Read || event.site->function == program.init))
    return std::nullopt;
  switch (event.what) {
    case What::Read: return describe_read(event);
    case What::Write: return describe_write(event, wording);
    case What::Value: return "chooses " + choice_in(event).value_or("");
    case What::Makes:
      if (object().shape == simulator.system().thread_shape()) return fmt::format("starts {}", object().name);
      return simulator.system().shapes[object().shape].can_leak ? std::optional("makes " + object().name)
                                                                : std::nullopt;
    case What::Deletes: return fmt::format("deletes {}", object().name);
    case What::Joins: return fmt::format("joins {}", object().name);
    case What::Wakes:
      if (program.variables[event.variable].has_queue())
        return fmt::format("hands {} to {}", event.before != 0 ? names_.cell(Address(event.before)) : cell(),
                           choice_in(event).value_or(""));
      [[fallthrough]];
    case What::WakesSpuriously: return "wakes " + choice_in(event).value_or("");
    case What::Picks:
      if (event.site->in[0].value != 0) return std::nullopt;
      return words_for_case(source.slice(event.site->instruction->place));
    case What::Sends:
    case What::Receives:
    case What::Closes:
      return heddle::describe(message_in(event, simulator.system(), names_).value_or(Film::Message{}));
    case What::TimesOut: return "times out on " + cell();
    case What::Starts: return "starts " + names_.thread(simulator.number_of(Address(event.after)));
    case What::Passes: return "passes " + quote(event.site->instruction->place);
    case What::Prints:
      return event.site->op == Op::Print ? std::optional(fmt::format("prints \"{}\"", message_text(event)))
                                         : std::nullopt;
    case What::Blocks: return "blocks";
    case What::Cut: return "is cut";
    case What::Ends: return "ends";
    case What::Begins: return "begins";
    case What::Buffers:
      return event.variable == ir::no_index ? fmt::format("will delete {}", object().name)
                                            : fmt::format("will write {} = {}", cell(), value(event.after));
    case What::Delays: return fmt::format("buffers {} = {}", cell(), value(event.after));
    case What::ReadsBack:
      return fmt::format("reads {}{} = {}{}", event.with_buffer ? "" : "back ", cell(), value(event.before),
                         event.with_buffer ? " from its buffer" : "");
    case What::Releases: return "releases " + cell();
    case What::Retries: return "retries, and goes to `orelse`";
    case What::RollsBack: return "rolls back";
    case What::Sql: return database::describe(*this, thread, event);
    case What::Commits: return "commits";
    case What::Aborts: return describe_abort(thread, event);
    case What::Enters:
    case What::Leaves:
    case What::Sets: return std::nullopt;
    case What::Calls: return "calls " + call_text(event);
    case What::Returns:
      return on_one_line(fmt::format("{} returns {}", function_of(event.variable).name,
                                     result_text(event.variable, event.after)));
  }
  throw std::logic_error("unknown event");
}

std::string Narrator::describe_read(const Event& event) const {
  const ir::Type type = program.variables[event.variable].type;
  const std::string cell = names_.cell(event.cell.address());
  if (event.site->op == Op::Sleepers) return fmt::format("counts who waits for {}", cell);
  if (type.kind == ir::TypeKind::Condition) return fmt::format("nobody waits on {}", cell);
  if (type.kind == ir::TypeKind::Semaphore) return fmt::format("finds no permit in {}", cell);
  if (type.is_synchroniser()) return fmt::format("finds {} locked", cell);
  const std::string read = fmt::format("{} = {}", cell, names_.value(type, event.before));
  if (is_stale(event)) {
    return fmt::format("{} {} (it is {})", program.mode == ir::Mode::Abstract ? "guesses" : "reads the old",
                       read, names_.value(type, event.after));
  }
  return (event.site->op == Op::Cas ? "cas finds " : "reads ") + read +
         (event.with_buffer ? " past its buffer" : "");
}

std::string Narrator::describe_abort(std::uint32_t thread, const Event& event) const {
  const std::string cell = names_.cell(event.cell.address());
  const std::uint32_t victim = simulator.number_of(Address(event.after));
  if (victim == thread) return fmt::format("aborts, since another thread has written {}", cell);
  return fmt::format("aborts {}, which has {} {}", names_.thread(victim),
                     event.before != 0 ? "written" : "read", cell);
}

const ir::Function& Narrator::function_of(Index operation) const {
  if (!program.linearizable) throw std::logic_error("an operation is not declared");
  return program.functions[program.linearizable->operations[operation].function];
}

std::string Narrator::call_text(const ir::Function& function, Words arguments) const {
  std::vector<std::string> values;
  values.reserve(arguments.size());
  // An operation is called with only its last arguments.
  const std::size_t first = function.parameters - arguments.size();
  for (const Word argument : arguments)
    values.push_back(names_.value(function.slots[first + values.size()].type, argument));
  return fmt::format("{}({})", function.name, fmt::join(values, ", "));
}

std::string Narrator::call_text(const Event& call) const {
  return call_text(function_of(call.variable), call.arguments);
}

std::string Narrator::result_text(const ir::Function& function, Word result) const {
  return function.result ? names_.value(*function.result, result) : "";
}

std::string Narrator::result_text(Index operation, Word result) const {
  return result_text(function_of(operation), result);
}

std::optional<std::string> Narrator::describe_write(const Event& event, Wording wording) const {
  const ir::Type type = program.variables[event.variable].type;
  const std::string cell = names_.cell(event.cell.address());
  if (type.kind == ir::TypeKind::Condition)
    return event.site->op == Op::Wait ? std::optional("waits on " + cell) : std::nullopt;
  if (event.site->op == Op::Mark) {
    const std::string& name = program.variables[event.variable].name;
    return fmt::format("{} `{}`", event.after != 0 ? "enters" : "leaves", name.substr(name.find('@') + 1));
  }
  // The cell of a queue counts its waiters. To hand it over is an event of its own.
  const auto has_waiters = [&](Word content) {
    return type.kind == ir::TypeKind::Mutex
               ? content > 1
               : type.kind == ir::TypeKind::Semaphore && static_cast<std::int32_t>(content) < 0;
  };
  if (has_waiters(event.before) || has_waiters(event.after)) {
    const bool joins = event.site->op != Op::Up && event.site->op != Op::Unlock && event.site->op != Op::Wait;
    return joins ? std::optional("waits for " + cell) : std::nullopt;
  }
  if (type.kind == ir::TypeKind::Mutex || type.kind == ir::TypeKind::Monitor) {
    const bool releases = event.site->op == Op::Unlock || event.site->op == Op::Wait;
    return fmt::format("{} {}{}", releases ? "unlocks" : "locks", cell,
                       event.before != event.after ? ""
                       : releases                  ? " once"
                                                   : " again");
  }
  return fmt::format("{}{}: {}", event.with_buffer ? "drains " : "", cell,
                     names_.change(type, event.before, event.after, wording));
}

std::vector<std::string> Narrator::parts(const std::vector<Event>& events, Place place) const {
  std::vector<Event> notes;
  for (const Event& event : events) {
    const Place at = event.site->instruction->place;
    if (event.site->op == Op::Note && at.begin >= place.begin && at.end <= place.end) keep_note(notes, event);
  }
  std::vector<std::string> parts;
  for (const Event& note : notes) {
    const std::string text = on_one_line(source.slice(note.site->instruction->place));
    const std::string value = names_.value(slot_type(program, *note.site), note.after);
    if (text == value) continue;
    std::string part = fmt::format("{} is {}", text, value);
    if (std::ranges::find(parts, part) == parts.end()) parts.push_back(std::move(part));
  }
  return parts;
}

std::string Narrator::message_text(const ir::Message& message, Words arguments) const {
  std::string text = message.pieces.front();
  for (std::size_t i = 0; i < message.arguments.size(); ++i) {
    const ir::Type type = program.functions[message.arguments[i]].result.value_or(ir::Type{});
    text +=
        2 * i < arguments.size() && arguments[2 * i] != 0 ? names_.value(type, arguments[2 * i + 1]) : "?";
    text += message.pieces[i + 1];
  }
  return text;
}

std::string Narrator::quote(Place place) const {
  return fmt::format("`{}`", on_one_line(source.slice(place)));
}

}  // namespace heddle
