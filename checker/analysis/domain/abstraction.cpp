#include "checker/analysis/domain/abstraction.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <set>

namespace heddle::domain {
namespace {

/// The index of a thread and the counter of a `for (i : N)` with a constant `N` count as control.
std::vector<bool> number_slots(const ir::Program& program, Index index) {
  const ir::Function& function = program.functions[index];
  std::vector<bool> is_number;
  is_number.reserve(function.slots.size());
  for (const ir::Slot& slot : function.slots) is_number.push_back(slot.type.kind == ir::TypeKind::Int);
  for (const ir::Thread& thread : program.threads) {
    if (thread.function == index && thread.is_indexed) is_number.front() = false;
  }
  for (const ir::Instruction& at : function.code) {
    if (at.op != ir::Op::Repeat) continue;
    const auto is_test = [](const ir::Instruction& each) {
      return each.op == ir::Op::Less || each.op == ir::Op::LessEqual;
    };
    const auto test = std::find_if(function.code.begin() + at.id, function.code.end(), is_test);
    // A loop that tests with LessEqual may start at any number.
    if (test->op == ir::Op::Less && test->in[1].is_constant) is_number[test->in[0].index()] = false;
  }
  return is_number;
}

std::set<std::int32_t> constants_of(const ir::Program& program) {
  std::set<std::int32_t> constants{0};
  for (const ir::Variable& variable : program.variables)
    constants.insert(variable.initial.begin(), variable.initial.end());
  for (const ir::OwnCell& cell : program.thread_locals) constants.insert(cell.initial);
  for (const ir::Function& function : program.functions) {
    for (const ir::Instruction& at : function.code) {
      for (const ir::Operand operand : at.in) {
        if (operand.is_constant) constants.insert(operand.value);
      }
    }
  }
  return constants;
}

}  // namespace

Abstraction::Abstraction(System& system, Domain domain) : system_(system), domain_(domain), codec_(system) {
  for (Index function = 0; function < system.program.functions.size(); ++function)
    is_number_.push_back(number_slots(system.program, function));
  std::set<double> thresholds{-Number::infinity, Number::infinity};
  // So that a bound becomes infinite only by an overflow.
  if (domain == Domain::Product)
    thresholds.insert({std::numeric_limits<std::int32_t>::min(), std::numeric_limits<std::int32_t>::max()});
  for (const std::int32_t constant : constants_of(system.program)) {
    if (Symbols::is_symbol(static_cast<Word>(constant)))
      throw Stopped(Stop::Size,
                    fmt::format("the {} domain cannot hold the constant {}", name(domain), constant));
    // After `n < MAX`, the bound that lasts is MAX - 1.
    const auto exact = static_cast<double>(constant);
    if (constant > std::numeric_limits<std::int32_t>::min()) thresholds.insert(exact - 1);
    if (constant < std::numeric_limits<std::int32_t>::max()) thresholds.insert(exact + 1);
    thresholds.insert(exact);
  }
  thresholds_.assign(thresholds.begin(), thresholds.end());
}

bool Abstraction::is_int(Index variable) const {
  return variable != ir::no_index && system_.program.variables[variable].type.kind == ir::TypeKind::Int;
}

template <class Visit>
void Abstraction::for_each_number(Stack& stack, Visit visit) const {
  for (std::size_t i = 0; i < stack.own.size(); ++i) {
    if (system_.program.thread_locals[i].type.kind == ir::TypeKind::Int) visit(stack.own[i], false);
  }
  for (const Frame& frame : stack.frames) {
    const Index function = frame.site->function;
    for (const ir::SlotRun run : system_.code.kept(frame.site, &frame != &stack.frames.back()).values) {
      for (Index slot = run.first; slot < run.first + run.count; ++slot) {
        // Elsewhere in its function, the slot of a counter may hold any integer.
        if (is_number_[function][slot] || Symbols::is_symbol(stack.slots[frame.base + slot]))
          visit(stack.slots[frame.base + slot], system_.program.functions[function].slots[slot].name.empty());
      }
    }
  }
}

template <class Visit>
void Abstraction::for_each_number(transactions::Transaction& transaction, Visit visit) const {
  for_each_number(transaction.start, visit);
  std::vector logs{&transaction.writes, &transaction.old_values};
  for (transactions::Checkpoint& checkpoint : transaction.checkpoints) {
    for_each_number(checkpoint.stack, visit);
    logs.push_back(&checkpoint.writes);
  }
  for (std::vector<Entry>* log : logs) {
    for (Entry& entry : *log) {
      if (is_int(entry.variable)) visit(entry.value, false);
    }
  }
}

/// Calls `visit(word, is_temporary)`, which may change the word.
template <class Visit>
void Abstraction::for_each_number(State& state, Visit visit) {
  const auto visit_cell = [&](Index variable, Cell cell) {
    if (is_int(variable)) visit(state[cell.address()], false);
  };
  system_.for_each_global(visit_cell);
  system_.for_each_object(state, [&](Address object) {
    system_.for_each_cell(object, state[object], system_.layout_of(state[object]).size(&state[object]),
                          visit_cell);
  });
  system_.for_each_thread(state, [&](Address thread) {
    if (state[thread] == ended_thread) return;
    codec_.unpack(system_.chunk(state, thread), thread_);
    for_each_number(thread_.stack, visit);
    if (auto* const open = transactions::transaction_of(thread_)) for_each_number(*open, visit);
    state[thread] = system_.intern(codec_.pack(thread_));
  });
}

Number Abstraction::rounded(const Number& number) const {
  if (domain_ == Domain::Parity) return {.parity = number.parity};
  return number.is_exact() || domain_ == Domain::Product ? number : Number{number.low, number.high};
}

// A temporary is part of an expression that is half evaluated, and keeps what is known of it.
AbstractState Abstraction::of(State state, const Symbols& symbols) {
  std::vector<Number> numbers;
  for_each_number(state, [&](Word& word, bool is_temporary) {
    const Number number = symbols[std::exchange(word, Symbols::first_word)];
    numbers.push_back(is_temporary && number.is_exact() ? number : rounded(number));
  });
  return {std::move(state), std::move(numbers)};
}

Scene Abstraction::scene_of(const State& control, const std::vector<Number>& numbers) {
  State state = control;
  Symbols symbols;
  auto next = numbers.begin();
  for_each_number(state, [&](Word& word, bool /*is_temporary*/) { word = symbols.add(*next++); });
  return {std::move(state), std::move(symbols)};
}

Number Abstraction::widen(const Number& old, const Number& next) const {
  if (next.is_within(old)) return old;
  Number both = rounded(join(old, next));
  if (both.low < old.low) both.low = *std::prev(std::ranges::upper_bound(thresholds_, both.low));
  if (both.high > old.high) both.high = *std::ranges::lower_bound(thresholds_, both.high);
  return Number::between(both.low, both.high, both.parity).value_or(both);
}

}  // namespace heddle::domain
