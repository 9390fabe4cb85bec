#include "checker/story/scenery.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "checker/result/wording.hpp"
#include "checker/semantics/transactions/transaction.hpp"
#include "checker/story/channels.hpp"
#include "checker/story/database/explain.hpp"
#include "checker/story/stuck.hpp"

namespace heddle {
namespace {

constexpr Index most_elements_in_scene = 256;
constexpr std::size_t most_actions_filmed = 20'000;

class Painter {
 public:
  Painter(Engine& engine, const State& state, const Names& names)
      : engine_(engine), system_(engine.system), program_(system_.program), state_(state), names_(names) {}

  SceneView paint() {
    std::vector<LiveThread> running;
    const bool is_ending = engine_.list_live_threads(state_, running).is_ending;
    std::vector<std::optional<Thread>> threads;
    system_.for_each_thread(state_, [&](Address cell) {
      SceneView::Thread& view = scene_.threads.emplace_back();
      view.name = names_.thread(static_cast<std::uint32_t>(threads.size()));
      std::optional<Thread>& thread = threads.emplace_back();
      view.status = system_.is_starter(cell) && system_.is_dormant(state_, cell) ? "not started" : "ended";
      if (state_[cell] == ended_thread) return;
      ThreadCodec(system_).unpack(system_.chunk(state_, cell), thread.emplace());
      view.status = thread->status == Status::Cut                                 ? "cut"
                    : std::ranges::count(running, cell, &LiveThread::thread) != 0 ? "ready"
                    : is_ending                                                   ? "stopped"
                                                                                  : "not started";
      note_synchronisers(*thread, view);
    });
    for (std::size_t number = 0; number < threads.size(); ++number) {
      if (const std::optional<Thread>& thread = threads[number])
        paint_thread(*thread, scene_.threads[number]);
    }
    for (Index index = 0; index < program_.variables.size(); ++index) {
      const ir::Variable& variable = program_.variables[index];
      if (variable.is_global() && !variable.in_specification && !variable.name.empty())
        scene_.globals.push_back(variable_at(index, 0));
    }
    paint_tables_of_channels();
    if (program_.database) database::paint_tables(system_, state_, scene_);
    static_cast<void>(engine_.collector.collect(state_));
    system_.for_each_object(state_, [&](Address object) { paint_object(object); });
    return std::move(scene_);
  }

 private:
  void note_synchronisers(const Thread& thread, SceneView::Thread& view) {
    if (thread.status == Status::Waiting) waiters_[thread.waits_on.address()].push_back(view.name);
    for (const Record& record : thread.records) {
      if (record.tag != Record::holds || !holders_.try_emplace(record.cells[0], view.name).second) continue;
      view.locks.push_back(names_.cell(record.cells[0]));
    }
  }

  [[nodiscard]] std::string value_at(Index index, Address object, Index element) const {
    const ir::Variable& variable = program_.variables[index];
    if (variable.is_split()) return std::to_string(system_.global_value(state_, index, element));
    const Address cell = system_.cell_of(index, object, element).address();
    const auto holder = holders_.find(cell);
    const auto waiters = waiters_.find(cell);
    const std::string awaited = waiters == waiters_.end() ? "" : "awaited by " + listed(waiters->second);
    switch (variable.type.kind) {
      case ir::TypeKind::Mutex:
      case ir::TypeKind::Monitor:
        if (state_[cell] == 0) return "free";
        return fmt::format("held by {}{}{}", holder == holders_.end() ? "an ended thread" : holder->second,
                           awaited.empty() ? "" : ", ", awaited);
      case ir::TypeKind::Condition: return awaited.empty() ? "no waiter" : awaited;
      case ir::TypeKind::Semaphore: return awaited.empty() ? std::to_string(state_[cell]) : "0, " + awaited;
      default: return names_.value(variable.type, state_[cell]);
    }
  }

  [[nodiscard]] SceneView::Variable variable_at(Index index, Address object) const {
    const ir::Variable& variable = program_.variables[index];
    SceneView::Variable view{
        .name = variable.name, .dimensions = variable.dimensions, .is_pointer = variable.type.is_pointer()};
    const Index size = variable.is_element ? state_[object + ShapeLayout::length] : variable.size;
    if (variable.is_element) view.dimensions = {size};
    if (variable.name.empty() && !variable.is_element)
      view.name = variable.type.kind == ir::TypeKind::Condition ? "(waiters)" : "(monitor)";
    for (Index element = 0; element < std::min(size, most_elements_in_scene); ++element)
      view.values.push_back(value_at(index, object, element));
    view.hidden = size - view.values.size();
    return view;
  }

  /// A shared local and a resource live in the heap, but are shown where they are declared.
  [[nodiscard]] bool is_local(Index shape) const {
    return program_.shapes[shape].kind == ir::ShapeKind::Box ||
           program_.shapes[shape].kind == ir::ShapeKind::Resource;
  }

  [[nodiscard]] SceneView::Call call_of(const Stack& stack, const Frame& frame) const {
    const ir::Function& function = program_.functions[frame.site->function];
    SceneView::Call call{function.name, frame.site->instruction->place.line};
    const KeptSlots& kept = system_.code.kept(frame.site, &frame != &stack.frames.back());
    for (Index index = 0; index < function.slots.size(); ++index) {
      const ir::Slot& slot = function.slots[index];
      const auto has_it = [&](const ir::SlotRun& run) { return index - run.first < run.count; };
      if (slot.name.empty() || frame.site->pc < slot.scope_begin || frame.site->pc >= slot.scope_end ||
          std::ranges::none_of(slot.type.holds_pointers() ? kept.pointers : kept.values, has_it))
        continue;
      const Word word = stack.slots[frame.base + index];
      if (slot.type.kind == ir::TypeKind::Reference && is_local(slot.type.index) && word != 0) {
        call.locals.push_back(variable_at(program_.shapes[slot.type.index].variables.front(), Address(word)));
        call.locals.back().name = slot.name;
      } else {
        call.locals.push_back({.name = slot.name,
                               .values = {names_.value(slot.type, word)},
                               .is_pointer = slot.type.is_pointer()});
      }
    }
    return call;
  }

  void paint_thread(const Thread& thread, SceneView::Thread& view) const {
    for (const Frame& frame : thread.stack.frames) view.calls.push_back(call_of(thread.stack, frame));
    for (const BufferedWrite& write : thread.buffer) {
      view.stores.push_back({names_.cell(write.cell.address()),
                             names_.value(program_.variables[write.variable()].type, write.value)});
    }
    const auto* const transaction = transactions::transaction_of(thread);
    if (transaction == nullptr) return;
    view.in_transaction = true;
    for (const Entry& write : transaction->writes) {
      view.buffered.push_back(
          write.variable == ir::no_index
              ? "delete " + names_.object(write.cell.object).name
              : fmt::format("{} = {}", names_.cell(write.cell.address()),
                            names_.value(program_.variables[write.variable].type, write.value)));
    }
  }

  void paint_tables_of_channels() {
    for (const ir::ChannelType& type : program_.channel_types) {
      for (Index index = 1; index < std::min<std::size_t>(type.names.size(), most_elements_in_scene);
           ++index) {
        scene_.globals.push_back(
            {.name = "in " + type.names[index],
             .values = {contents_of_channel(type.queue, system_.cell_of(type.queue, 0, index), system_,
                                            state_, names_)}});
      }
    }
  }

  void paint_object(Address object) {
    const Index shape = Header::shape(state_[object]);
    const bool is_lost = engine_.collector.leaked() == object;
    if (shape == system_.thread_shape() || is_local(shape) ||
        (engine_.collector.moved(object) == 0 && !is_lost))
      return;
    const bool is_deleted = (state_[object] & Header::deleted) != 0;
    SceneView::Object& view = scene_.objects.emplace_back();
    view = {names_.object(object).name, is_deleted ? "deleted" : is_lost ? "lost" : "live"};
    if (is_deleted) return;
    if (const Index type = ir::channel_type_of(program_, {ir::TypeKind::Reference, shape});
        type != ir::no_index) {
      const Index queue = program_.channel_types[type].queue;
      view.fields.push_back({.name = "messages",
                             .values = {contents_of_channel(queue, system_.cell_of(queue, object, 0), system_,
                                                            state_, names_)}});
      return;
    }
    for (const Index field : program_.shapes[shape].variables)
      view.fields.push_back(variable_at(field, object));
  }

  Engine& engine_;
  const System& system_;
  const ir::Program& program_;
  const State& state_;
  const Names& names_;
  std::map<Address, std::string> holders_;
  std::map<Address, std::vector<std::string>> waiters_;
  SceneView scene_;
};

/// Those of `now` that `before` does not have just so.
template <class Part>
std::vector<Part> changed_parts(const std::vector<Part>& before, const std::vector<Part>& now) {
  std::map<std::string_view, const Part*> old;
  for (const Part& part : before) old[part.name] = &part;
  std::vector<Part> changed;
  for (const Part& part : now) {
    if (const Part* const was = old[part.name]; was == nullptr || *was != part) changed.push_back(part);
  }
  return changed;
}

/// What the thread's next shared action waits for, if it blocks. Local work may come before it.
std::optional<std::string> next_wait(const Narrator& narrator, std::uint32_t thread) {
  constexpr int most_local_actions = 64;
  Simulator& simulator = narrator.simulator;
  std::optional<State> start;
  std::shared_ptr<const ToldStep> blocked;
  for (int taken = 0; taken < most_local_actions && !blocked; ++taken) {
    const std::shared_ptr told = simulator.tell_step(thread);
    if ((told->step.flags & Path::real) == 0) {
      blocked = told;
    } else if (told->step.paths.size() == 1 && told->detail.paths.front().events.empty() &&
               (told->step.flags & Path::progress) == 0) {
      if (!start) start = simulator.state();
      simulator.take(told->step.paths.front());
    } else {
      break;
    }
  }
  if (start) simulator.restore(*start);
  return blocked ? std::optional(wait_of(narrator, thread, *blocked)) : std::nullopt;
}

Film::Frame frame_between(const SceneView& before, const SceneView& now) {
  Film::Frame frame{
      .changed = {changed_parts(before.globals, now.globals), changed_parts(before.threads, now.threads),
                  changed_parts(before.objects, now.objects), changed_parts(before.tables, now.tables)}};
  for (const SceneView::Object& object : changed_parts(now.objects, before.objects)) {
    if (std::ranges::count(now.objects, object.name, &SceneView::Object::name) == 0)
      frame.gone.push_back(object.name);
  }
  return frame;
}

}  // namespace

SceneView scene_of(Engine& engine, const State& state, const Names& names) {
  return Painter(engine, state, names).paint();
}

SceneView scene_of(const Narrator& narrator, std::optional<std::uint32_t> failed) {
  Simulator& simulator = narrator.simulator;
  SceneView scene = scene_of(simulator.engine(), simulator.state(), narrator.names());
  for (std::uint32_t number = 0; number < scene.threads.size(); ++number) {
    SceneView::Thread& thread = scene.threads[number];
    if (thread.status != "ready" || number == failed) continue;
    if (std::optional wait = next_wait(narrator, number)) {
      thread.status = "blocked";
      thread.wait = std::move(*wait);
    }
  }
  return scene;
}

Film film_of(const Execution& execution, const Source& source, Watch& watch) {
  Simulator simulator(*execution.program, watch);
  Narrator narrator(simulator, source);
  const Schedule& schedule = execution.schedule;
  const std::size_t first = schedule.size() - std::min(schedule.size(), most_actions_filmed);
  Film film{.skipped = first};
  for (const Action action : std::span(schedule).first(first)) narrator.play(action);
  SceneView before = scene_of(narrator);
  film.frames.push_back(frame_between({}, before));
  for (std::size_t next = first; next < schedule.size();) {
    if (!film.loop && next >= execution.script.loop.value_or(SIZE_MAX)) film.loop = film.frames.size();
    const std::uint32_t thread = schedule[next].thread;
    std::vector<StoryLine> lines;
    std::vector<Film::Message> messages;
    do {
      join_lines(lines, narrator.play_apart(schedule[next++]));
      for (const Event& event : narrator.last_path().events) {
        if (std::optional message = message_in(event, simulator.system(), narrator.names()))
          messages.emplace_back(std::move(*message)).thread =
              narrator.names().thread(simulator.number_of(event.thread));
      }
    } while (next < schedule.size() && schedule[next].thread == thread && next != execution.script.loop &&
             (lines.back().effects.empty() || is_slight(narrator.foresee(schedule[next]).lines)));
    // The last frame shows what a failing action has done up to its failure.
    const std::vector<Change>& done = narrator.last_path().changes_before_fault;
    if (!done.empty()) simulator.take({done});
    SceneView now = scene_of(narrator, done.empty() ? std::nullopt : std::optional(thread));
    Film::Frame& frame = film.frames.emplace_back(frame_between(before, now));
    frame.thread = narrator.names().thread(thread);
    frame.lines = std::move(lines);
    frame.messages = std::move(messages);
    before = std::move(now);
  }
  return film;
}

}  // namespace heddle
