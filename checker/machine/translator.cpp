#include "checker/machine/translator.hpp"

#include <cassert>

namespace heddle {

Translator::Translator(System& plain, por::Reductions reductions)
    : plain_(plain),
      reduced_(plain.program, {reductions, plain.setup.observers}, plain.watch),
      engine_(reduced_) {
  assert(!reductions.symmetry && !plain.setup.reductions.symmetry);
}

const State& Translator::operator()(State state) {
  const ThreadCodec reader(plain_.program, plain_.code);
  ThreadCodec writer(plain_.program, reduced_.code);
  const auto move_over = [&](Stack& stack) {
    for (Frame& frame : stack.frames) frame.site = &reduced_.code.sites()[plain_.code.index_of(frame.site)];
  };
  Thread thread;
  plain_.for_each_thread(state, [&](Address cell) {
    if (state[cell] == ended_thread) return;
    reader.unpack(plain_.chunk(state[cell]), thread);
    move_over(thread.stack);
    if (thread.transaction) move_over(thread.transaction->start);
    state[cell] = reduced_.chunks.intern(writer.pack(thread).words());
  });
  if (plain_.history != 0 && state[plain_.history] != 0)
    state[plain_.history] = reduced_.histories.intern(plain_.histories[state[plain_.history]]);
  return engine_.collector.collect(state);
}

}  // namespace heddle
