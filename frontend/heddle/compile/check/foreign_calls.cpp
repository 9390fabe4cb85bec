#include <algorithm>
#include <array>
#include <variant>

#include "frontend/heddle/compile/check/rules.hpp"

namespace heddle::compiler {
namespace {

/// Functions of other languages, and what does their job here.
struct Foreign {
  std::string_view name;
  std::string_view advice;
};

constexpr std::string_view no_output = "a model prints nothing, but `heddle outcomes` lists final values";
constexpr std::string_view no_delay = "leave it out, since every timing is explored";

constexpr auto foreign_functions =
    std::to_array<Foreign>({{"P", "write `down(s)`"},
                            {"V", "write `up(s)`"},
                            {"sem_wait", "write `down(s)`"},
                            {"sem_post", "write `up(s)`"},
                            {"acquire", "write `lock(m)` or `down(s)`"},
                            {"pthread_mutex_lock", "write `lock(m)`"},
                            {"pthread_mutex_unlock", "write `unlock(m)`"},
                            {"compareAndSet", "write `cas(place, old, new)`"},
                            {"compare_and_swap", "write `cas(place, old, new)`"},
                            {"test_and_set", "write `exchange(place, true)`"},
                            {"malloc", "write `new Node()`"},
                            {"free", "write `delete p;`"},
                            {"rand", "write `choose(low..high)`"},
                            {"random", "write `choose(low..high)`"},
                            {"printf", no_output},
                            {"print", no_output},
                            {"println", no_output},
                            {"sleep", no_delay},
                            {"yield", no_delay}});

/// A method of Java's library. In the advice, `{0}` is the receiver.
struct ForeignMethod {
  ir::TypeKind receiver;
  std::string_view name;  ///< Empty for any other.
  std::string_view advice;
};

constexpr auto foreign_methods = [] {
  using enum ir::TypeKind;
  return std::to_array<ForeignMethod>({
      {Mutex, "lock", "write `lock({0})`"},
      {Mutex, "unlock", "write `unlock({0})`"},
      {Mutex, "tryLock", "write `trylock({0})`"},
      {Mutex, "", "it has `lock({0})` and `unlock({0})`, and a thread waits on a `condition`"},
      {Semaphore, "acquire", "write `down({0})`"},
      {Semaphore, "release", "write `up({0})`"},
      {Semaphore, "", "it has `down({0})` and `up({0})`"},
      {Condition, "signal", "write `signal({0})`"},
      {Condition, "notify", "write `signal({0})`"},
      {Condition, "signalAll", "write `broadcast({0})`"},
      {Condition, "notifyAll", "write `broadcast({0})`"},
      {Condition, "", "write `wait({0}, m)` to wait with the mutex `m`"},
      {Reference, "wait", "write `wait({0})`"},
      {Reference, "notify", "write `notify({0})`"},
      {Reference, "notifyAll", "write `notify_all({0})`"},
      {Reference, "notify_all", "write `notify_all({0})`"},
      {Thread, "join", "write `join({0})`"},
      {Thread, "start", "leave it out, since `spawn` starts the thread"},
  });
}();

}  // namespace

std::string advice_on_function(std::string_view name) {
  const auto* found = std::ranges::find(foreign_functions, name, &Foreign::name);
  return std::string(found == foreign_functions.end() ? "" : found->advice);
}

std::string advice_on_library(const Context& context, const syntax::Call& call) {
  const auto* member = std::get_if<syntax::Member>(&call.receiver->node);
  const auto* root = std::get_if<syntax::Name>(&(member != nullptr ? member->object : call.receiver)->node);
  if (root == nullptr || (root->text != "Math" && root->text != "System" && root->text != "Thread"))
    return "";
  if (context.names.find(root->text) != nullptr || context.names.find_local(root->text) != nullptr ||
      context.own_field(root->text) != no_index || context.open_names.contains(root->text))
    return "";
  const std::string& name = call.callee.text;
  std::string advice = advice_on_function(name);
  if (name == "min" || name == "max") advice = fmt::format("write `{}(a, b)`", name);
  if (name == "abs") advice = "write `abs(a)`";
  return fmt::format("there is no `{}`{}{}", root->text, advice.empty() ? "" : "; ", advice);
}

std::string advice_on_method(const syntax::Call& call, Type receiver) {
  const auto* found = std::ranges::find_if(foreign_methods, [&](const ForeignMethod& method) {
    return receiver.is(method.receiver) && (method.name.empty() || method.name == call.callee.text);
  });
  if (found == foreign_methods.end()) return "";
  const auto* name = std::get_if<syntax::Name>(&call.receiver->node);
  return fmt::format(fmt::runtime(found->advice), name != nullptr ? name->text : "p");
}

}  // namespace heddle::compiler
