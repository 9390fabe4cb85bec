#include "checker/machine/thread.hpp"

namespace heddle {

void Chunk::assemble(Word flags, Words pointers, std::vector<Record>& records, Words rest,
                     std::vector<Word>& out) {
  std::ranges::sort(records);
  out.resize(prefix + pointers.size() + records.size() * record_size + rest.size());
  Word* at = out.data();
  *at++ = flags;
  *at++ = static_cast<Word>(pointers.size());
  *at++ = static_cast<Word>(records.size());
  for (const Word pointer : pointers) *at++ = pointer;
  for (const Record& record : records) {
    *at++ = static_cast<Word>(record.tag);
    for (const Address cell : record.cells) *at++ = cell;
  }
  for (const Word word : rest) *at++ = word;
}

struct ThreadCodec::Reader {
  const Word* pointers;
  const Word* rest;

  Word pointer() { return *pointers++; }
  Word value() { return *rest++; }
};

Chunk ThreadCodec::pack(const Thread& thread) {
  pointers_.clear();
  rest_.clear();
  pack(thread.stack);
  if (thread.status == Status::Waiting) {
    pointers_.push_back(thread.waits_on.object);
    rest_.push_back(thread.waits_on.offset);
  }
  records_ = thread.records;
  Chunk::assemble(Chunk::flags_of(thread), pointers_, records_, rest_, chunk_);
  return Chunk(chunk_);
}

void ThreadCodec::unpack(Chunk chunk, Thread& thread) const {
  thread.role = chunk.role();
  thread.status = chunk.status();
  thread.is_daemon = chunk.is_daemon();
  thread.records.clear();
  for (std::size_t i = 0; i < chunk.record_count(); ++i) thread.records.push_back(chunk.record(i));
  Reader reader{chunk.pointers().data(), chunk.rest().data()};
  unpack(reader, thread.stack);
  thread.waits_on = thread.status == Status::Waiting ? Cell{reader.pointer(), reader.value()} : Cell{};
}

void ThreadCodec::pack(const Stack& stack) {
  rest_.push_back(static_cast<Word>(stack.frames.size()));
  for (const Frame& frame : stack.frames) {
    rest_.push_back(code_.index_of(frame.site));
    const KeptSlots& kept = code_.kept(frame.site, &frame != &stack.frames.back());
    const auto copy = [&](const std::vector<ir::SlotRun>& runs, std::vector<Word>& out) {
      for (const ir::SlotRun run : runs) {
        for (Index i = 0; i < run.count; ++i) out.push_back(stack.slots[frame.base + run.first + i]);
      }
    };
    copy(kept.values, rest_);
    copy(kept.pointers, pointers_);
  }
}

void ThreadCodec::unpack(Reader& reader, Stack& stack) const {
  stack.frames.resize(reader.value());
  stack.slots.clear();
  for (Frame& frame : stack.frames) {
    frame = {&code_.sites()[reader.value()], static_cast<Index>(stack.slots.size())};
    stack.slots.resize(frame.base + program_.functions[frame.site->function].slots.size());
    const KeptSlots& kept = code_.kept(frame.site, &frame != &stack.frames.back());
    const auto copy = [&](const std::vector<ir::SlotRun>& runs, const Word*& from) {
      for (const ir::SlotRun run : runs) {
        for (Index i = 0; i < run.count; ++i) stack.slots[frame.base + run.first + i] = *from++;
      }
    };
    copy(kept.values, reader.rest);
    copy(kept.pointers, reader.pointers);
  }
}

}  // namespace heddle
