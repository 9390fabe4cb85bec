#include "checker/story/channels.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "checker/semantics/channels/channel.hpp"
#include "checker/semantics/channels/channels.hpp"

namespace heddle {
namespace {

using channels::Channel;
using Mode = ir::ChannelMode;
using What = Event::What;

std::string channel_wait(const Event& block, const System& system, const State& state, const Names& names) {
  const Channel channel(system, block.variable, block.cell);
  const bool sends = block.site->op == ir::Op::Send;
  const std::string deed = sends ? "to send on " : "to receive from ";
  if (channel.address() >= state.size()) return deed + "a new channel";
  const Mode mode{state[channel.cell(channel.type().mode).address()]};
  const std::size_t length =
      channel.messages(channel.buffer(mode), state[channel.cell(channel.buffer(mode)).address()]).size();
  const char* const why =
      mode.is(Mode::closed) && length == 0 ? "which is closed, as only `case closed` can see"
      : mode.capacity() == 0 ? (sends ? "where nobody takes the message" : "where nobody sends what it wants")
      : block.site->op == ir::Op::Pass ? "where no message fits"
      : sends       ? (length == mode.capacity() ? "which is full" : "which the action would overfill")
      : length == 0 ? "which is empty"
                    : "which holds too few messages for the action";
  return fmt::format("{}{}, {}", deed, names.cell(channel.address()), why);
}

}  // namespace

std::optional<Film::Message> message_in(const Event& event, const System& system, const Names& names) {
  using Sort = Film::Message::Kind;
  if (event.what != What::Sends && event.what != What::Receives && event.what != What::Closes)
    return std::nullopt;
  const Channel channel(system, event.variable, event.cell);
  Film::Message message{.kind = Sort::Close, .channel = names.cell(channel.address())};
  if (event.what == What::Closes) return message;
  const bool is_unusual = event.before != 0;
  message.kind = event.what == What::Sends ? (is_unusual ? Sort::Drop : Sort::Send)
                 : is_unusual              ? Sort::Copy
                                           : Sort::Receive;
  message.text = names.value(channel.type().message, event.after);
  return message;
}

std::string describe(const Film::Message& message) {
  using enum Film::Message::Kind;
  if (message.kind == Close) return "closes " + message.channel;
  if (message.kind == Send || message.kind == Drop)
    return fmt::format("sends {} on {}{}", message.text, message.channel,
                       message.kind == Drop ? ", but it is lost" : "");
  return fmt::format("receives {}{} from {}", message.kind == Copy ? "a copy of " : "", message.text,
                     message.channel);
}

std::string channel_waits(const std::vector<PathDetail>& blocked, const System& system, const State& state,
                          const Names& names) {
  std::vector<std::string> waits;
  for (const PathDetail& path : blocked) {
    const Event& block = path.events.back();
    if (block.variable == ir::no_index ||
        system.program.variables[block.variable].channel_type == ir::no_index)
      continue;
    std::string wait = channel_wait(block, system, state, names);
    if (std::ranges::count(waits, wait) == 0) waits.push_back(std::move(wait));
  }
  return waits.empty() ? "" : fmt::format("waits {}", fmt::join(waits, ", or "));
}

std::string misuse_of_channel(const Fault& fault, const Names& names) {
  using channels::Misuse;
  const auto name = [&] { return names.cell(fault.entry.cell.address()); };
  switch (static_cast<Misuse>(fault.a)) {
    case Misuse::SendOnClosed: return fmt::format("sends on {}, which is closed", name());
    case Misuse::ReceiveOnClosed: return fmt::format("receives from {}, which is closed and empty", name());
    case Misuse::CloseTwice: return fmt::format("closes {} a second time", name());
    case Misuse::MeetingInAction:
      return fmt::format("needs a partner on {}, whose capacity is 0, in the middle of one action", name());
    case Misuse::BadCapacity: break;
  }
  return fault.b == 0 ? "has the capacity 0, so it cannot lose, repeat or reorder messages"
                      : fmt::format("has the capacity {}, which is outside 0 to {}",
                                    static_cast<std::int32_t>(fault.b), Mode::max_capacity);
}

std::string contents_of_channel(Index queue, Cell cell, const System& system, const State& state,
                                const Names& names) {
  const Channel channel(system, queue, cell);
  const Mode mode{state[channel.cell(channel.type().mode).address()]};
  const Index buffer = channel.buffer(mode);
  return names.value(system.program.variables[buffer].type, state[channel.cell(buffer).address()]) +
         (mode.is(Mode::closed) ? ", closed" : "");
}

}  // namespace heddle
