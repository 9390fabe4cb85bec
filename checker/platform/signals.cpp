#include "checker/platform/signals.hpp"

#include <atomic>
#include <chrono>
#include <csignal>

namespace heddle {
namespace {

std::atomic<Watch*> interruptible{nullptr};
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
  if (Watch* const watch = interruptible) watch->stop(Stop::Interrupt);
}

void direct_interrupts_to(Watch* watch) {
  interruptible = watch;
  if (watch != nullptr && was_interrupted()) watch->stop(Stop::Interrupt);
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

StopOnInterrupt::StopOnInterrupt(Watch& watch) : outer_(interruptible) { direct_interrupts_to(&watch); }

StopOnInterrupt::~StopOnInterrupt() { direct_interrupts_to(outer_); }

}  // namespace heddle
