#include "checker/analysis/serial/isolation.hpp"

#include "checker/analysis/liveness/check.hpp"
#include "checker/analysis/serial/serializability.hpp"
#include "checker/analysis/serial/variants.hpp"
#include "frontend/base/diagnostic.hpp"

namespace heddle {
namespace {

IsolationLevel try_form(const Inquiry& inquiry, ir::Form form, const char* name) {
  const ir::Program real = variants::at_form(inquiry.program, form);
  const ir::Program serial = variants::serial(real);
  IsolationLevel level{name, check_all(inquiry.of(real)), check_all(inquiry.of(serial))};
  level.is_serializable = is_serializable(level.serial);
  if (level.is_serializable || !level.serial.violation) return level;

  Result beyond = search_for_cycle(inquiry.of(real), level.serial.effort);
  level.is_serializable = is_serializable(beyond);
  if (level.is_serializable == false) level.serial = std::move(beyond);
  return level;
}

}  // namespace

IsolationResult compare_isolation(const Inquiry& inquiry) {
  if (!variants::has_instruction(inquiry.program, ir::Op::Begin))
    throw InputError("the model has no transaction, so there are no forms to compare");
  IsolationResult all;
  for (const auto& [name, form] : variants::forms) {
    const IsolationLevel& level = all.levels.emplace_back(try_form(inquiry, form, name));
    for (const Result* const result : {&level.check, &level.serial}) {
      all.effort.add(result->effort);
      if (!all.violation) all.violation = result->violation;
      if (!all.stopped) all.stopped = result->stopped;
    }
  }
  return all;
}

}  // namespace heddle
