#include "checker/analysis/traces/notation.hpp"

#include <fmt/format.h>

#include "checker/story/names.hpp"

namespace heddle::traces {

using ir::Op;
using ir::TypeKind;
using What = Event::What;

ObjectNumbers::ObjectNumbers(const System& system, Words packed)
    : counts_(packed.begin(), packed.begin() + std::ssize(system.shapes)) {
  for (std::size_t at = counts_.size(); at < packed.size(); at += 2)
    numbers_[Address(packed[at])] = packed[at + 1];
}

Word ObjectNumbers::number(Address object, Index shape) {
  Word& number = numbers_[object];
  if (number == 0) number = ++counts_[shape];
  return number;
}

void ObjectNumbers::pack(State& collected, const Collector& collector, std::size_t length) const {
  std::map<Address, Word> kept;
  for (const auto& [object, number] : numbers_) {
    if (object < length && collector.moved(object) != 0) kept[collector.moved(object)] = number;
  }
  collected.insert(collected.end(), counts_.begin(), counts_.end());
  for (const auto& [object, number] : kept) collected.insert(collected.end(), {object, number});
}

Trace Notation::actions(const PathDetail& path, const State& after, ObjectNumbers& objects) {
  Trace trace;
  for (const Event& event : path.events) {
    if (event.what == What::Read || event.what == What::Write) add_access(event, objects, trace);
    if (event.what != What::Deletes) continue;
    const Address object = event.cell.object;
    trace.push_back(alphabet_.label(
        fmt::format("dispose({})", object_name(object, Header::shape(after[object]), objects))));
  }
  return trace;
}

Trace Notation::failed_entry(const PathDetail& blocked, ObjectNumbers& objects) {
  const std::vector<Event>& events = blocked.events;
  if (events.size() == 1) return failed_try(blocked, objects);
  if (events.empty() || !is_lock(events.front()) || events.back().variable != ir::no_index) return {};
  Trace trace;
  add_call("acq", events.front(), objects, trace);
  for (const Event& event : events) {
    if (event.what == What::Read) add_access(event, objects, trace);
  }
  add_call("rel", events.front(), objects, trace);
  return trace;
}

Trace Notation::failed_try(const PathDetail& path, ObjectNumbers& objects) {
  Trace trace;
  if (!path.events.empty() && is_lock(path.events.front()))
    add_call("try", path.events.front(), objects, trace);
  return trace;
}

bool Notation::is_lock(const Event& event) const {
  return event.variable != ir::no_index && (event.site->op == Op::Lock || event.site->op == Op::Retake) &&
         program_.variables[event.variable].type.is_synchroniser();
}

void Notation::add_access(const Event& event, ObjectNumbers& objects, Trace& trace) {
  const ir::Type type = program_.variables[event.variable].type;
  const Op op = event.site->op;
  const bool reads = event.what == What::Read;
  if (type.kind == TypeKind::Condition || (type.is_synchroniser() && reads && !shows_tries_)) return;
  if (type.is_synchroniser()) {
    const char* const lock_verb = reads ? "try" : op == Op::Unlock || op == Op::Wait ? "rel" : "acq";
    add_call(op == Op::Down ? "down" : op == Op::Up ? "up" : lock_verb, event, objects, trace);
    return;
  }
  const std::string cell = cell_name(event, objects);
  if (reads || op == Op::Cas || op == Op::Exchange || op == Op::FetchAdd)
    trace.push_back(alphabet_.label(cell + "=" + value_name(type, event.before, objects)));
  if (!reads) trace.push_back(alphabet_.label(cell + ":=" + value_name(type, event.after, objects)));
}

void Notation::add_call(const char* verb, const Event& event, ObjectNumbers& objects, Trace& trace) {
  const ir::Variable& variable = program_.variables[event.variable];
  if (!variable.is_global() && program_.shapes[variable.shape].kind == ir::ShapeKind::Resource) return;
  trace.push_back(alphabet_.label(fmt::format("{}({})", verb, cell_name(event, objects))));
}

// As in stories, a shared local goes by its own name until there is a second.
std::string Notation::object_name(Address object, Index shape, ObjectNumbers& objects) const {
  const Word number = objects.number(object, shape);
  if (shape == system_.thread_shape()) return fmt::format("thread#{}", number);
  const ir::Shape& declared = program_.shapes[shape];
  return declared.kind == ir::ShapeKind::Box && number == 1 ? declared.name
                                                            : fmt::format("{}#{}", declared.name, number);
}

std::string Notation::cell_name(const Event& event, ObjectNumbers& objects) const {
  const ir::Variable& variable = program_.variables[event.variable];
  const Index element = event.cell.offset - system_.cell_of(event.variable, 0, 0).offset;
  if (variable.is_global()) return location_name(program_, event.variable, element);
  const std::string object = object_name(event.cell.object, variable.shape, objects);
  const std::string part = element_name(variable, element);
  if (program_.shapes[variable.shape].kind == ir::ShapeKind::Box)
    return object + part.substr(variable.name.size());
  return object + (variable.name.empty() ? "" : ".") + part;
}

std::string Notation::value_name(ir::Type type, Word word, ObjectNumbers& objects) const {
  if (!type.is_pointer()) {
    return std::visit([](const auto& plain) { return fmt::format("{}", plain); },
                      value_of(program_, type, static_cast<std::int32_t>(word)));
  }
  if (word == 0) return "null";
  return object_name(Address(word), type.kind == TypeKind::Thread ? system_.thread_shape() : type.index,
                     objects);
}

}  // namespace heddle::traces
