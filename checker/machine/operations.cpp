// The calls and returns of linearizable functions.

#include <algorithm>

#include "checker/machine/linearizer.hpp"
#include "checker/machine/machine.hpp"
#include "frontend/base/diagnostic.hpp"

namespace heddle {

Linearizer& Machine::linearizer() {
  if (!linearizer_) linearizer_ = std::make_unique<Linearizer>(system_);
  return *linearizer_;
}

Machine::Flow Machine::invoke(const Site& site) {
  if (self_ == 0 || thread_.calls++ > 0) return Flow::Next;
  if (thread_.transaction) {
    throw InputError(
        site.instruction->place,
        "this operation is called inside a transaction, whose abort could not take the call back; "
        "put the transaction inside the operation");
  }
  arguments_.clear();
  for (const ir::Operand operand : site.instruction->in) arguments_.push_back(value(operand));
  const Linearizer::Called called =
      linearizer().call(space_.read(system_.history), thread_.role, site.id, arguments_);
  space_.write(system_.history, called.history, Content::Bookkeeping);
  thread_.token = called.token;
  touch(system_.tables.locations().history(), false);
  if (detail_ != nullptr) tell({.what = Event::What::Calls, .variable = site.id, .arguments = arguments_});
  return Flow::Next;
}

Machine::Flow Machine::respond(const Site& site) {
  if (self_ == 0 || --thread_.calls > 0) return Flow::Next;
  tell({.what = Event::What::Returns, .variable = site.id, .after = value(site.in[0])});
  const Word before = space_.read(system_.history);
  const std::optional after = linearizer().answer(before, thread_.token, value(site.in[0]));
  if (!after) return fail(Fault::Cause::NoOrder, before, thread_.token);
  space_.write(system_.history, *after, Content::Bookkeeping);
  thread_.token = 0;
  return Flow::Next;
}

}  // namespace heddle
