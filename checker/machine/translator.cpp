#include "checker/machine/translator.hpp"

#include <cassert>

namespace heddle {

Translator::Translator(System& plain, por::Reductions reductions)
    : plain_(plain),
      reduced_(plain.program, {reductions, plain.setup.observers}, plain.watch, plain.features),
      engine_(reduced_) {
  assert(!reductions.symmetry && !plain.setup.reductions.symmetry);
}

const State& Translator::operator()(State state) {
  const ThreadCodec reader(plain_);
  ThreadCodec writer(reduced_);
  Thread thread;
  plain_.for_each_thread(state, [&](Address cell) {
    if (state[cell] == ended_thread) return;
    reader.unpack(plain_.chunk(state, cell), thread);
    state[cell] = reduced_.intern(writer.pack(thread));
  });
  return engine_.collector.collect(state);
}

}  // namespace heddle
