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
  if (thread.transaction) pack(*thread.transaction);
  if (program_.linearizable) rest_.insert(rest_.end(), {thread.calls, thread.token});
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
  if (chunk.in_transaction()) {
    unpack(reader, thread.transaction ? *thread.transaction : thread.transaction.emplace());
  } else {
    thread.transaction.reset();
  }
  thread.calls = program_.linearizable ? reader.value() : 0;
  thread.token = program_.linearizable ? reader.value() : 0;
}

void ThreadCodec::pack(const Transaction& transaction) {
  rest_.insert(rest_.end(),
               {static_cast<Word>(transaction.form), transaction.depth, transaction.relaxed_blocks,
                transaction.calls, static_cast<Word>(transaction.made.size())});
  pointers_.insert(pointers_.end(), transaction.made.begin(), transaction.made.end());
  pack(transaction.start);
  for (const std::vector<Entry>* log : {&transaction.writes, &transaction.old_values, &transaction.seen}) {
    rest_.push_back(static_cast<Word>(log->size()));
    for (const Entry& entry : *log) {
      pointers_.push_back(entry.cell.object);
      rest_.insert(rest_.end(), {entry.cell.offset, entry.variable});
      (holds_pointer(entry) ? pointers_ : rest_).push_back(entry.value);
    }
  }
}

void ThreadCodec::unpack(Reader& reader, Transaction& transaction) const {
  transaction.form = static_cast<ir::Form>(reader.value());
  transaction.depth = reader.value();
  transaction.relaxed_blocks = reader.value();
  transaction.calls = reader.value();
  transaction.made.resize(reader.value());
  for (Address& object : transaction.made) object = reader.pointer();
  unpack(reader, transaction.start);
  for (std::vector<Entry>* log : {&transaction.writes, &transaction.old_values, &transaction.seen}) {
    log->resize(reader.value());
    for (Entry& entry : *log) {
      entry = {{reader.pointer(), reader.value()}, reader.value()};
      entry.value = holds_pointer(entry) ? reader.pointer() : reader.value();
    }
  }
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
