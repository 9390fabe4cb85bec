#include "checker/analysis/serial/serializability.hpp"

#include <algorithm>

#include "checker/analysis/liveness/check.hpp"
#include "checker/analysis/serial/variants.hpp"
#include "por/reach.hpp"

namespace heddle {
namespace {

constexpr std::uint64_t states_past_properties = 2'000'000;

/// A statement outside any block is a transaction too.
bool has_transaction(const ir::Program& program) {
  std::vector<ir::Index> bodies;
  bodies.reserve(program.threads.size() + 1);
  for (const ir::Thread& thread : program.threads) bodies.push_back(thread.function);
  for (const ir::Instruction* at :
       program.init != ir::no_index ? por::code_of(program, {program.init}) : por::Instructions{}) {
    if (at->op == ir::Op::Spawn) bodies.push_back(at->id);
  }
  return variants::has_instruction(program, ir::Op::Begin) ||
         std::ranges::count(por::code_of(program, bodies, por::Follow::CallsAndSpawns), ir::Op::Sql,
                            &ir::Instruction::op) > 0;
}

void compare_with_real_cycles(const Inquiry& inquiry, SerialResult& result) {
  const Result real = search_for_cycle(inquiry, result.effort);
  const std::optional serializable = is_serializable(real);
  result.claim = "serializable up to the abstraction";
  for (std::string& claim : result.holds) {
    if (claim.starts_with("serializable:")) claim.replace(0, claim.find(':'), result.claim);
  }
  if (!serializable) {
    result.unchecked.emplace_back("real dependency cycles");
    result.notes.emplace_back("the search for a real dependency cycle was cut short");
    return;
  }
  result.has_real_cycle = !*serializable;
  result.claim +=
      *serializable ? ", and no real dependency cycle exists" : ", though a real dependency cycle exists";
  if (!*serializable)
    result.notes.emplace_back("`heddle serial` shows the real cycle if the model has no `abstract` line");
}

}  // namespace

std::optional<bool> is_serializable(const Result& result) {
  if (result.violation && result.violation->kind == Kind::NotSerializable) return false;
  return result.verdict() == Verdict::Verified ? std::optional(true) : std::nullopt;
}

Result search_for_cycle(const Inquiry& inquiry, const Effort& earlier) {
  ir::Program bare = variants::without_properties(variants::serial(inquiry.program));
  bare.abstractions.clear();
  Inquiry bounded = inquiry.of(bare);
  bounded.search.max_states = std::max(states_past_properties, 4 * earlier.states);
  return check_safety(bounded);
}

SerialResult check_serializability(const Inquiry& inquiry) {
  const ir::Program program = variants::serial(inquiry.program);
  SerialResult result{check_all(inquiry.of(program))};
  if (!result.violation && !has_transaction(program)) {
    return {{.violation =
                 Violation{.kind = Kind::Vacuous,
                           .subject = "vacuous",
                           .message = "the model has no transaction, so nothing is shown to be serializable"},
             .effort = result.effort}};
  }
  if (result.verdict() == Verdict::Verified && program.database &&
      !variants::has_instruction(program, ir::Op::SqlBegin))
    result.notes.emplace_back(
        "the model has no `transaction` block, so each statement was taken as a transaction by itself");
  if (result.verdict() == Verdict::Verified && !program.abstractions.empty())
    compare_with_real_cycles(inquiry, result);
  return result;
}

}  // namespace heddle
