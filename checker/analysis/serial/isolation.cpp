#include "checker/analysis/serial/isolation.hpp"

#include "checker/analysis/serial/serializability.hpp"
#include "checker/analysis/serial/variants.hpp"

namespace heddle {
namespace {

IsolationLevel try_form(const Inquiry& inquiry, const Verifier& verify, ir::Form form, const char* name) {
  const ir::Program real = variants::at_form(inquiry.program, form);
  const ir::Program serial = variants::serial(real);
  IsolationLevel level{name, verify(inquiry.of(real)), verify(inquiry.of(serial))};
  level.is_serializable = is_serializable(level.serial);
  if (level.is_serializable || !level.serial.violation) return level;

  Result beyond = search_for_cycle(inquiry.of(real), level.serial.effort);
  level.is_serializable = is_serializable(beyond);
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
