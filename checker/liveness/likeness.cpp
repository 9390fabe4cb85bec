#include "checker/liveness/likeness.hpp"

namespace heddle::liveness {

Likeness::Likeness(Simulator& simulator)
    : simulator_(simulator),
      lean_(simulator.system().program, {.reductions = {.local = true}}, simulator.system().watch),
      engine_(lean_) {}

State Likeness::now() {
  const System& plain = simulator_.system();
  const ThreadCodec reader(plain.program, plain.code);
  ThreadCodec writer(plain.program, lean_.code);
  const auto move_over = [&](Stack& stack) {
    for (Frame& frame : stack.frames) frame.site = &lean_.code.sites()[plain.code.index_of(frame.site)];
  };
  State state = simulator_.state();
  for (const Address cell : simulator_.threads()) {
    if (state[cell] == ended_thread) continue;
    Thread thread;
    reader.unpack(plain.chunk(state[cell]), thread);
    move_over(thread.stack);
    if (thread.transaction) move_over(thread.transaction->start);
    state[cell] = lean_.chunks.intern(writer.pack(thread).words());
  }
  return engine_.collector.collect(state);
}

}  // namespace heddle::liveness
