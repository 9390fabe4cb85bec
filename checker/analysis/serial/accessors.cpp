#include "checker/analysis/serial/accessors.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "frontend/ir/print.hpp"

namespace heddle {
namespace {

constexpr std::string_view accessor_pattern = R"(
bool allowed_{name}({parameters}{type} {v}) {{
  return {predicate};
}}

{type} read_{name}({read_parameters}) {{
  if (!relaxed() || written({place})) return {place};
  {type} {v} = choose({values});{remark}
  assume(allowed_{name}({arguments}{v}));
  return {v};
}}

{type} write_{name}({parameters}{type} value) {{
  assume(!stale({place}));
  {place} = value;
  // Soundness. It is checked when the action ends, for every location and after every action.
  assert(allowed_{name}({arguments}{place}));
  assert(forall ({v} : {values}) !old(allowed_{name}({arguments}{v})) || allowed_{name}({arguments}{v}));
  return value;
}}
)";

const syntax::Abstraction* line_for(const syntax::Model& model, const ir::Program& program,
                                    ir::Index variable) {
  const auto compiled = std::ranges::find(program.abstractions, variable, &ir::Abstraction::variable);
  if (compiled == program.abstractions.end()) return nullptr;
  return &*std::ranges::find(model.abstractions, compiled->place,
                             [](const syntax::Abstraction& line) { return line.predicate->place; });
}

}  // namespace

std::string accessor_name(const ir::Program& program, ir::Index variable) {
  const ir::Variable& declared = program.variables[variable];
  if (declared.is_global()) return declared.name;
  std::string name =
      program.shapes[declared.shape].name + "_" + (declared.is_element ? "element" : declared.name);
  std::erase_if(name,
                [](char letter) { return std::string_view("[]<>").find(letter) != std::string_view::npos; });
  return name;
}

std::string accessors_of(const Source& source, const syntax::Model& model, const ir::Program& program,
                         ir::Index variable) {
  const ir::Variable& declared = program.variables[variable];
  const syntax::Abstraction* const line = line_for(model, program, variable);
  std::string place = declared.name;
  std::string parameters;
  std::string arguments;
  if (!declared.is_global()) {
    const std::string owner = line != nullptr && line->owner ? line->owner->name.text : "object";
    place = declared.is_element ? owner : owner + "." + declared.name;
    parameters = fmt::format("{} {}, ", program.shapes[declared.shape].name, owner);
    arguments = owner + ", ";
  }
  for (std::size_t i = 0; i < (declared.is_element ? 1 : declared.dimensions.size()); ++i) {
    const std::string index =
        line != nullptr && i < line->indices.size() ? line->indices[i].text : fmt::format("i{}", i);
    place += fmt::format("[{}]", index);
    parameters += fmt::format(
        "{} {}, ", i < declared.axes.size() ? ir::type_name(program, declared.axes[i].type) : "int", index);
    arguments += index + ", ";
  }
  const std::string type = ir::type_name(program, declared.type);
  const bool has_range = line != nullptr && line->low;
  using fmt::arg;
  return fmt::format(
      accessor_pattern, arg("name", accessor_name(program, variable)), arg("type", type), arg("place", place),
      arg("parameters", parameters), arg("read_parameters", parameters.substr(0, parameters.rfind(','))),
      arg("arguments", arguments), arg("v", line != nullptr ? line->value.text : "v"),
      arg("predicate", line != nullptr ? std::string(source.slice(line->predicate->place)) : "v == " + place),
      arg("values",
          has_range ? fmt::format("{}..{}", source.slice(line->low->place), source.slice(line->high->place))
                    : type),
      arg("remark", declared.type.is_pointer() ? "  // null, or any that has been made" : ""));
}

}  // namespace heddle
