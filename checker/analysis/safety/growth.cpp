#include "checker/analysis/safety/growth.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <map>

#include "checker/result/wording.hpp"

namespace heddle {
namespace {

/// For each thing that could grow, the value furthest from 0 that it has in some states.
class Peaks {
 public:
  struct Thing {
    std::string_view name;
    Line line;
    std::string_view pattern = "`{}` (line {})";

    friend auto operator<=>(const Thing&, const Thing&) = default;
  };

  Peaks(const System& system, std::span<const State> states)
      : system_(system), program_(system.program), codec_(system) {
    for (const State& state : states) {
      for (Index index = 0; index < program_.variables.size(); ++index) {
        const ir::Variable& variable = program_.variables[index];
        if (variable.is_split()) {
          for (Index element = 0; element < variable.size; ++element)
            add({variable.name, variable.place.line}, system.global_value(state, index, element));
        } else if (variable.is_global() && variable.words_of == ir::no_index) {
          add_variable(state, index, 0, variable.size);
        }
      }
      add_objects(state);
      system.for_each_thread(state, [&](Address thread) { add_thread(ThreadId(state[thread])); });
    }
  }

  std::map<Thing, std::int64_t> all;

 private:
  void add(const Thing& thing, std::int64_t value) {
    std::int64_t& peak = all[thing];
    if (std::abs(value) > std::abs(peak)) peak = value;
  }

  void add_value(Thing thing, ir::Type type, Word word) {
    thing.pattern =
        type.is_value() ? "the length of a collection in `{}` (line {})" : "a number in `{}` (line {})";
    if (type.kind == ir::TypeKind::Int) add(thing, static_cast<std::int32_t>(word));
    if (!type.is_value()) return;
    const ir::ValueType& declared = system_.values.type_at(type.index);
    if (declared.kind != ir::ValueType::Kind::Record) add(thing, system_.values.size(type.index, word));
    for (std::size_t i = 0; const Word part : system_.values.parts(type.index, word))
      add_value(thing, declared.part(i++), part);
  }

  void add_variable(const State& state, Index index, Address object, Index count) {
    const ir::Variable& variable = program_.variables[index];
    if (variable.type.is_value() && variable.name.empty()) {
      for (Index i = 0; i < count; ++i)
        add({"", 0, "the number of messages in a channel"},
            system_.values.size(variable.type.index, state[system_.cell_of(index, object, i).address()]));
      return;
    }
    for (Index i = 0; variable.type.is_value() && i < count; ++i)
      add_value({variable.name, variable.place.line}, variable.type,
                state[system_.cell_of(index, object, i).address()]);
    if (count == 0 || (variable.name.empty() && !variable.is_element) ||
        (variable.type.kind != ir::TypeKind::Int && variable.type.kind != ir::TypeKind::Semaphore))
      return;
    const Words cells = Words(state).subspan(system_.cell_of(index, object, 0).address(), count);
    const Word peak = std::ranges::max(
        cells, {}, [](Word word) { return std::abs(std::int64_t{static_cast<std::int32_t>(word)}); });
    add(variable.is_element ? Thing{program_.shapes[variable.shape].name, 0, "an element of an `{}`"}
                            : Thing{variable.name, variable.place.line},
        static_cast<std::int32_t>(peak));
  }

  void add_objects(const State& state) {
    std::map<Index, std::int64_t> counts;
    system_.for_each_object(state, [&](Address object) {
      const Index shape = Header::shape(state[object]);
      ++counts[shape];
      if (shape == system_.thread_shape()) return;
      for (const Index index : program_.shapes[shape].variables) {
        const ir::Variable& field = program_.variables[index];
        add_variable(state, index, object,
                     field.is_element ? state[object + ShapeLayout::length] : field.size);
      }
    });
    for (const auto& [shape, count] : counts) {
      add(shape == system_.thread_shape()
              ? Thing{"", 0, "the number of threads"}
              : Thing{program_.shapes[shape].name, 0, "the number of `{}` objects"},
          count);
    }
  }

  void add_thread(ThreadId id) {
    if (id == ended_thread) return;
    codec_.unpack(system_.chunk(id), thread_);
    add({"", 0, "the depth of calls"}, std::ssize(thread_.stack.frames));
    for (const Frame& frame : thread_.stack.frames) {
      const ir::Function& function = program_.functions[frame.site->function];
      for (Index index = 0; index < function.slots.size(); ++index) {
        const ir::Slot& slot = function.slots[index];
        if (slot.name.empty() || slot.counts_rounds) continue;
        const Line line = function.code[slot.scope_begin - std::min<Index>(slot.scope_begin, 1)].place.line;
        const Word word = thread_.stack.slots[frame.base + index];
        if (slot.type.is_value()) add_value({slot.name, line}, slot.type, word);
        if (slot.type.kind == ir::TypeKind::Int) add({slot.name, line}, static_cast<std::int32_t>(word));
      }
    }
  }

  const System& system_;
  const ir::Program& program_;
  ThreadCodec codec_;
  Thread thread_;
};

}  // namespace

std::vector<std::string> what_grows(const System& system, std::span<const State> earlier,
                                    std::span<const State> latest) {
  constexpr std::size_t most_hints = 3;
  constexpr std::int64_t least_size = 8;
  Peaks before(system, earlier);
  std::vector<std::pair<Peaks::Thing, std::int64_t>> growing;
  for (const auto& [thing, peak] : Peaks(system, latest).all) {
    if (std::abs(peak) >= least_size && std::abs(peak) > std::abs(before.all[thing]))
      growing.emplace_back(thing, peak);
  }
  std::ranges::sort(growing, {},
                    [](const auto& entry) { return std::pair(-std::abs(entry.second), entry.first); });
  growing.resize(std::min(growing.size(), most_hints));

  std::vector<std::string> hints;
  hints.reserve(growing.size());
  for (const auto& [thing, peak] : growing) {
    hints.push_back(fmt::format("{} has reached {} and is still growing{}",
                                fmt::format(fmt::runtime(thing.pattern), thing.name, thing.line),
                                with_commas(peak), hints.empty() ? ": is the model finite?" : ""));
  }
  return hints;
}

}  // namespace heddle
