#include "frontend/ir/print.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <string_view>
#include <utility>

#include "frontend/base/text.hpp"
#include "frontend/ir/database.hpp"

namespace heddle::ir {
namespace {

std::string_view word(PropertyKind kind) {
  switch (kind) {
    case PropertyKind::Invariant: return "invariant";
    case PropertyKind::Final: return "final";
    case PropertyKind::Sometimes: return "sometimes";
  }
  return {};
}

std::string_view word(ShapeKind kind) {
  switch (kind) {
    case ShapeKind::Struct: return "struct";
    case ShapeKind::Array: return "array";
    case ShapeKind::Box: return "box";
    case ShapeKind::Resource: return "resource";
    case ShapeKind::Channel: return "channel";
  }
  return {};
}

std::string_view word(Form form) {
  switch (form) {
    case Form::Plain: return "plain";
    case Form::NoWar: return "!WAR";
    case Form::Snapshot: return "snapshot";
    case Form::ReadCommitted: return "read_committed";
  }
  return {};
}

std::string_view word(Container container) {
  switch (container) {
    case Container::Pool: return "pool";
    case Container::Queue: return "queue";
    case Container::Stack: return "stack";
    case Container::PriorityQueue: return "priority_queue";
    case Container::Set: return "set";
    case Container::Map: return "map";
    case Container::Register: return "register";
    case Container::Own: return "specification";
  }
  return {};
}

std::string_view word(Connective connective) {
  switch (connective) {
    case Connective::Atom: return "atom";
    case Connective::Not: return "not";
    case Connective::And: return "and";
    case Connective::Or: return "or";
    case Connective::Implies: return "implies";
    case Connective::Always: return "always";
    case Connective::Eventually: return "eventually";
    case Connective::Until: return "until";
    case Connective::LeadsTo: return "leadsto";
    case Connective::Accepted: return "accepted";
  }
  return {};
}

/// `%3`, or `%3:x` if the slot has a name.
std::string slot_text(const Function& function, Index slot) {
  const std::string& name = function.slots[slot].name;
  return fmt::format("%{}{}{}", slot, name.empty() ? "" : ":", name);
}

class Printer {
 public:
  explicit Printer(const Program& program) : program_(&program) {}

  std::string run() && {
    print_data();
    print_roots();
    for (Index function = 0; function < program_->functions.size(); ++function) print_function(function);
    return std::move(text_);
  }

 private:
  template <typename... Arguments>
  void line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    fmt::format_to(std::back_inserter(text_), format, std::forward<Arguments>(arguments)...);
    text_ += '\n';
  }

  [[nodiscard]] std::string function_text(Index function) const {
    return fmt::format("{}#{}", program_->functions[function].name, function);
  }

  [[nodiscard]] std::string variable_text(Index index) const {
    const Variable& variable = program_->variables[index];
    if (variable.channel_type != no_index) {
      const ChannelType& channel = program_->channel_types[variable.channel_type];
      return channel.name + (index == channel.mode ? ".mode" : index == channel.pool ? ".pool" : "");
    }
    if (variable.words_of != no_index) return program_->variables[variable.words_of].name + ".words";
    if (variable.is_global()) return variable.name + (variable.is_split() ? ".len" : "");
    const std::string hidden =
        fmt::format("<{}>", variable.is_element ? "element" : type_name(*program_, variable.type));
    return fmt::format("{}.{}", program_->shapes[variable.shape].name,
                       variable.name.empty() ? hidden : variable.name);
  }

  [[nodiscard]] std::string formula_text(const Formula& formula) const {
    if (formula.connective == Connective::Atom) return function_text(formula.function);
    std::string text = fmt::format("({}", word(formula.connective));
    for (const Formula& operand : formula.operands) text += " " + formula_text(operand);
    return text + ")";
  }

  [[nodiscard]] std::string id_text(const Function& function, const Instruction& instruction) const {
    const Index id = instruction.id;
    if (id == no_index) return {};
    switch (traits(instruction.op).id) {
      case IdKind::None: break;
      case IdKind::Slot: return slot_text(function, id);
      case IdKind::Own: return program_->thread_locals[id].name;
      case IdKind::Target: return fmt::format("@{}", id);
      case IdKind::Function: return function_text(id);
      case IdKind::Message:
        return fmt::format("\"{}\"",
                           printable(fmt::to_string(fmt::join(program_->messages[id].pieces, "{}"))));
      case IdKind::Shape: return program_->shapes[id].name;
      case IdKind::Variable: return variable_text(id);
      case IdKind::Value: return program_->value_types[instruction.id].name;
      case IdKind::Form: return std::string(word(static_cast<Form>(id)));
      case IdKind::Statement:
        return printable(
            fmt::format("\"{}\"", fmt::join(program_->database->statements[id].text.pieces, "?")));
      case IdKind::Operation: return fmt::format("operation#{}", id);
    }
    return {};
  }

  void print_variable(std::string_view prefix, Index index) {
    const Variable& variable = program_->variables[index];
    std::string suffix;
    for (const Index length : variable.dimensions) suffix += fmt::format("[{}]", length);
    if (!variable.initial.empty()) suffix += fmt::format(" = {}", fmt::join(variable.initial, ", "));
    line("{}cell {}: {}{} {}{}", prefix, variable.offset, variable.is_volatile ? "volatile " : "",
         type_name(*program_, variable.type), variable_text(index), suffix);
  }

  void print_data() {
    for (const Constant& constant : program_->constants) {
      line("const {} {} = {}", type_name(*program_, constant.type), constant.name, constant.value);
    }
    for (const Enum& enumeration : program_->enums)
      line("enum {}: {}", enumeration.name, fmt::join(enumeration.values, ", "));
    for (Index index = 0; index < program_->variables.size(); ++index) {
      const Variable& variable = program_->variables[index];
      if (variable.is_global())
        print_variable(variable.in_specification ? "specification " : "global ", index);
    }
    for (const OwnCell& cell : program_->thread_locals)
      line("thread_local {}: {} = {}", cell.name, type_name(*program_, cell.type), cell.initial);
    for (const Shape& shape : program_->shapes) {
      line("{} {}", word(shape.kind), shape.name);
      for (const Index variable : shape.variables) print_variable("  ", variable);
    }
  }

  void print_roots() {
    if (program_->init != no_index) line("init: {}", function_text(program_->init));
    for (const Thread& thread : program_->threads) {
      line("{}thread {}{}: {}", thread.is_daemon ? "daemon " : "", thread.name,
           thread.is_family ? fmt::format("[{}]", thread.count) : "", function_text(thread.function));
    }
    for (const Property& property : program_->properties)
      line("{}: {}", word(property.kind), function_text(property.function));
    for (const TemporalProperty& property : program_->temporal_properties) {
      line("ltl{}: {}", property.family_size ? fmt::format("[{}]", *property.family_size) : "",
           formula_text(property.formula));
    }
    for (const Abstraction& abstraction : program_->abstractions) {
      const bool has_range = !program_->variables[abstraction.variable].type.is_pointer();
      line("abstract {}{}: {}", variable_text(abstraction.variable),
           has_range ? fmt::format(" in {}..{}", abstraction.low, abstraction.high) : "",
           function_text(abstraction.predicate));
    }
    if (const std::optional<Linearizable>& linearizable = program_->linearizable)
      print_linearizable(*linearizable);
  }

  void print_linearizable(const Linearizable& linearizable) {
    const bool is_own = linearizable.container == Container::Own;
    const bool has_empty =
        !is_own && linearizable.container != Container::Set && linearizable.container != Container::Register;
    line("linearizable {}{}", word(linearizable.container),
         has_empty ? fmt::format(", empty = {}", linearizable.empty) : "");
    for (std::size_t i = 0; i < linearizable.operations.size(); ++i) {
      const Operation& operation = linearizable.operations[i];
      line("  operation#{}: {}{}", i, function_text(operation.function),
           is_own ? " as " + function_text(operation.specification) : "");
    }
  }

  void print_function(Index index) {
    const Function& function = program_->functions[index];
    std::vector<std::string> parameters;
    parameters.reserve(function.parameters);
    for (Index slot = 0; slot < function.parameters; ++slot) {
      parameters.push_back(
          fmt::format("{} {}", type_name(*program_, function.slots[slot].type), slot_text(function, slot)));
    }
    line("\n{} {}({}), frame of {}", function.result ? type_name(*program_, *function.result) : "void",
         function_text(index), fmt::join(parameters, ", "), function.slots.size());
    for (std::size_t position = 0; position < function.code.size(); ++position) {
      const Instruction& instruction = function.code[position];
      line("{:5}  {:<52} // line {}", position, instruction_text(function, instruction),
           instruction.place.line);
    }
  }

  [[nodiscard]] std::string instruction_text(const Function& function, const Instruction& instruction) const {
    std::vector<std::string> parts;
    if (std::string id = id_text(function, instruction); !id.empty()) parts.push_back(std::move(id));
    for (const Operand operand : instruction.in) {
      parts.push_back(operand.is_constant ? std::to_string(operand.value)
                                          : slot_text(function, operand.index()));
    }
    const std::string result =
        instruction.out == no_index ? "" : slot_text(function, instruction.out) + " = ";
    return fmt::format("{}{} {}", result, traits(instruction.op).text, fmt::join(parts, ", "));
  }

  const Program* program_;
  std::string text_;
};

}  // namespace

std::string type_name(const Program& program, Type type) {
  switch (type.kind) {
    case TypeKind::Int: return "int";
    case TypeKind::Bool: return "bool";
    case TypeKind::Enum: return program.enums[type.index].name;
    case TypeKind::Reference: return program.shapes[type.index].name;
    case TypeKind::Channel: return program.channel_types[type.index].name;
    case TypeKind::Thread: return "thread";
    case TypeKind::Value:
    case TypeKind::Holder: return program.value_types[type.index].name;
    case TypeKind::Symmetric: return program.symmetric_types[type.index].name;
    case TypeKind::Position: return "position";
    case TypeKind::Mutex: return "mutex";
    case TypeKind::Semaphore: return "semaphore";
    case TypeKind::Condition: return "condition";
    case TypeKind::Monitor: return "monitor";
  }
  return {};
}

std::string element_name(std::string name, const std::vector<Index>& dimensions,
                         const std::vector<Axis>& axes, Index element) {
  const std::vector<Index> indices = indices_of(dimensions, element);
  for (std::size_t i = 0; i < indices.size(); ++i) {
    // In a field of an array, `[]` shows where the index goes.
    const std::size_t gap = std::min(name.find("[]"), name.size());
    name.replace(
        gap, 2,
        fmt::format("[{}]", i < axes.size() ? axes[i].name_at(indices[i]) : std::to_string(indices[i])));
  }
  return name;
}

std::string to_text(const Program& program) { return Printer(program).run(); }

std::string to_text(const Semantics& semantics) {
  // This does not compile while it lacks a field.
  const auto& [races, granularity, word_bits, leaks, wakeups, fairness, memory, deadlock, assertions,
               properties, open, max_paths, whole_statements] = semantics;
  return fmt::format(
      "{} {} {} {} {} {} {} {} {} {} {} {} {}", races, fmt::underlying(granularity), word_bits, leaks,
      wakeups, fmt::underlying(fairness), fmt::underlying(memory), fmt::underlying(deadlock), assertions,
      properties ? fmt::format("[{}]", fmt::join(*properties, ",")) : "all",
      open ? fmt::format("{}..{}", open->low, open->high) : "closed", max_paths, whole_statements);
}

}  // namespace heddle::ir
