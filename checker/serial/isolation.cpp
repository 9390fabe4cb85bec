#include "checker/serial/isolation.hpp"

#include <algorithm>

#include "checker/serial/variants.hpp"

namespace heddle {
namespace {

/// Without its properties a model may have no end, and the other forms must still get their turn.
constexpr std::uint64_t states_past_properties = 2'000'000;

std::optional<bool> serializability(const Result& serial) {
  if (serial.violation && serial.violation->kind == Kind::NotSerializable) return false;
  return serial.verdict() == Verdict::Verified ? std::optional(true) : std::nullopt;
}

IsolationLevel try_form(const Inquiry& inquiry, const Verifier& verify, ir::Form form, const char* name) {
  const ir::Program real = variants::at_form(inquiry.program, form);
  const ir::Program serial = variants::serial(real);
  IsolationLevel level{name, verify(inquiry.of(real)), verify(inquiry.of(serial))};
  level.is_serializable = serializability(level.serial);
  if (level.is_serializable || !level.serial.violation) return level;

  const ir::Program bare = variants::without_properties(serial);
  Inquiry bounded = inquiry.of(bare);
  bounded.search.max_states = std::max(states_past_properties, 4 * level.serial.effort.states);
  Result beyond = check_safety(bounded);
  level.is_serializable = serializability(beyond);
  if (level.is_serializable == false) level.serial = std::move(beyond);
  return level;
}

}  // namespace

std::vector<IsolationLevel> compare_isolation(const Inquiry& inquiry, const Verifier& verify) {
  return {try_form(inquiry, verify, ir::Form::Plain, "plain"),
          try_form(inquiry, verify, ir::Form::NoWar, "!WAR"),
          try_form(inquiry, verify, ir::Form::Snapshot, "snapshot"),
          try_form(inquiry, verify, ir::Form::ReadCommitted, "read_committed")};
}

}  // namespace heddle
