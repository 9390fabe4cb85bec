#include "frontend/heddle/compile/one_container.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <vector>

#include "frontend/base/diagnostic.hpp"

namespace heddle::compiler {
namespace {

struct Spot {
  ir::Index function = 0;
  ir::Index position = 0;
};

bool names_function(const ir::Instruction& at) { return ir::traits(at.op).id == ir::IdKind::Function; }

/// Those that `init` and the threads can reach.
std::vector<ir::Index> used_functions(const ir::Program& program) {
  std::vector<ir::Index> used;
  std::vector<bool> is_used(program.functions.size());
  const auto use = [&](ir::Index function) {
    if (function == ir::no_index || is_used[function]) return;
    is_used[function] = true;
    used.push_back(function);
  };
  use(program.init);
  for (const ir::Thread& thread : program.threads) use(thread.function);
  for (std::size_t next = 0; next < used.size();) {
    for (const ir::Instruction& at : program.functions[used[next++]].code) {
      if (names_function(at)) use(at.id);
    }
  }
  return used;
}

template <class Test>
std::vector<Spot> spots_where(const ir::Program& program, const Test& test) {
  std::vector<Spot> spots;
  for (const ir::Index function : used_functions(program)) {
    const std::vector<ir::Instruction>& code = program.functions[function].code;
    for (ir::Index position = 0; position < code.size(); ++position) {
      if (test(code[position])) spots.push_back({function, position});
    }
  }
  return spots;
}

bool is_in_loop(const ir::Program& program, Spot spot) {
  return std::ranges::any_of(std::span(program.functions[spot.function].code).subspan(spot.position),
                             [&](const ir::Instruction& at) {
                               return (at.op == ir::Op::Jump || at.op == ir::Op::Repeat) &&
                                      at.id <= spot.position;
                             });
}

/// Whether, by the text, they run at most once in all.
bool run_once(const ir::Program& program, std::vector<Spot> spots) {
  constexpr int most_calls = 16;
  for (int depth = 0; depth < most_calls && spots.size() == 1 && !is_in_loop(program, spots.front());
       ++depth) {
    const ir::Index function = spots.front().function;
    for (const ir::Thread& thread : program.threads) {
      if (thread.function == function) return thread.count <= 1;
    }
    spots = spots_where(program,
                        [&](const ir::Instruction& at) { return names_function(at) && at.id == function; });
  }
  return spots.empty();
}

}  // namespace

void require_one_container(const ir::Program& program) {
  if (!program.linearizable) return;
  for (const ir::Operation& operation : program.linearizable->operations) {
    if (operation.function == ir::no_index) continue;
    const ir::Function& function = program.functions[operation.function];
    if (function.parameters == 0 || function.slots.front().name != "this") continue;
    const ir::Index shape = function.slots.front().type.index;
    const std::vector<Spot> makers = spots_where(
        program, [&](const ir::Instruction& at) { return at.op == ir::Op::New && at.id == shape; });
    if (run_once(program, makers)) continue;
    throw InputError(program.functions[makers.back().function].code[makers.back().position].place,
                     fmt::format("this may make a second `{}`, and `linearizable` would take both for one "
                                 "container; to check one of them, name functions that call its methods",
                                 program.shapes[shape].name));
  }
}

}  // namespace heddle::compiler
