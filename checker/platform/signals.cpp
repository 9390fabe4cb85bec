#include "checker/platform/signals.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <stdexcept>

namespace heddle {
namespace {

/// A handler can take no lock, so the watches lie in fixed slots. Commands nest only a few deep.
std::array<std::atomic<Watch*>, 16> watch_slots{};
/// When the first interrupt came, on the steady clock; 0 if none has.
std::atomic<std::chrono::steady_clock::rep> first_interrupt{0};

void on_interrupt(int signal) {
  const auto now = std::chrono::steady_clock::now().time_since_epoch();
  std::chrono::steady_clock::rep first = 0;
  if (!first_interrupt.compare_exchange_strong(first, now.count()) &&
      (now - std::chrono::seconds(1)).count() > first) {
    static_cast<void>(std::signal(signal, SIG_DFL));
    static_cast<void>(std::raise(signal));
  }
  for (const std::atomic<Watch*>& slot : watch_slots) {
    if (Watch* const watch = slot) watch->stop(Stop::Interrupt);
  }
}

std::atomic<Watch*>* free_watch_slot() {
  auto* const slot = std::ranges::find(watch_slots, nullptr, [](const auto& each) { return each.load(); });
  if (slot == watch_slots.end()) throw std::logic_error("too many commands are nested");
  return slot;
}

}  // namespace

void handle_signals() {
  // Without `SA_RESTART`, so that a call which blocks comes back.
  struct sigaction action{};
  action.sa_handler = on_interrupt;
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
  for (const int signal : {SIGPIPE, SIGXFSZ}) static_cast<void>(std::signal(signal, SIG_IGN));
}

bool was_interrupted() { return first_interrupt != 0; }

void forget_interrupt() { first_interrupt = 0; }

StopOnInterrupt::StopOnInterrupt(Watch& watch) : slot_(free_watch_slot()) {
  *slot_ = &watch;
  if (was_interrupted()) watch.stop(Stop::Interrupt);
}

}  // namespace heddle
