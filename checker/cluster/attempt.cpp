// Each state belongs to one process. All expand a slice of their own states, compare notes, and exchange the
// successors. Between two exchanges a limit only sets `stopped_`, so that all take each turn together.

#include "checker/cluster/attempt.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>
#include <utility>

#include "checker/cluster/post.hpp"
#include "checker/cluster/summary.hpp"
#include "checker/platform/memory.hpp"
#include "checker/search/footprint_guess.hpp"
#include "checker/search/least.hpp"
#include "checker/search/scout_beside.hpp"
#include "checker/search/state_samples.hpp"

namespace heddle::cluster {
namespace {

/// What a process tells all others after each slice, or what they have told together.
struct Status {
  std::uint64_t stored = 0;
  std::uint64_t level_size = 0;
  bool has_more = false;  ///< In this level.
  bool has_left_paths_out = false;
  bool has_scouted = false;
  bool has_violation = false;
  bool has_doubt = false;
  std::optional<Stop> stop;
};

/// One run of the driver in each process. It may find that they must start again with another guess.
class Attempt final : public Visitor {
 public:
  Attempt(System& system, const SearchOptions& options, Network& network, Dictionary& dictionary,
          FootprintGuess& guess)
      : system_(system),
        options_(options),
        network_(network),
        dictionary_(dictionary),
        guess_(guess),
        driver_(system, options,
                {.guess = guess.footprints(),
                 .walks_at_any_cost = true,
                 .divert = [this](std::size_t worker,
                                  std::span<const Root> roots) { post_.add(worker, roots); }}),
        post_(system, network, dictionary, driver_, options.jobs),
        owns_start_(post_.owns(driver_.state_at(0))),
        scout_(system, options) {}

  /// False if they must start again.
  bool run() {
    Position next = owns_start_ ? 0 : 1;
    for (;;) {
      const Position level_end = driver_.stored();
      own_.level_size = level_end - next;
      do {
        const Position first = std::exchange(next, std::min(level_end, next + driver_.slice_size()));
        locally([&] { driver_.expand(first, next, *this); });
        own_.has_more = next < level_end;
        if (!compare_notes()) return true;
        post_.deliver(first, next);
        locally([&] { post_.store(); });
      } while (all_.has_more);
      frontier_ = {frontier_.depth + 1, 0, all_.level_size};
      if ((guess_.is_in_force() || guess_.is_due(all_.stored)) && agree_to_restart()) return false;
    }
  }

  Ending ending() {
    Ending ending{{driver_.finish()}};
    Exploration& result = ending.exploration;
    result.frontier = frontier_;
    result.effort.states = own_.stored;
    for (const Message& share : network_.gather(message_of_share()))
      result.shares.push_back(Reader(share).one<Share>());
    dictionary_.update();
    collect(result, system_, network_, dictionary_);
    const Reprieve reprieve(system_.watch);
    if (all_.has_violation) {
      const auto cause = told_by(finder_, [&] { return first_.get().value_or(Candidate{}).cause; });
      Ending::Trace found = trace(finder_, first_.get().value_or(Candidate{}).position);
      result.found.emplace(identify(system_, found.state, cause)).transitions = std::move(found.way);
    } else if (all_.has_scouted) {
      result.found = scout_.found();
    } else if (stopped_) {
      result.stopped = stopped_;
      if (network_.rank() == 0) add_samples(result, driver_, options_, system_.watch);
    } else if (all_.has_doubt) {
      ending.doubt = trace(doubter_, first_doubt_.get().value_or(0));
    }
    return ending;
  }

  void on_violation(Engine& /*engine*/, State& /*state*/, Position position,
                    const ViolationCause& cause) override {
    first_.offer(position, [&] { return Candidate{position, cause}; });
  }

  void on_doubt(Position position) override {
    first_doubt_.offer(position, [&] { return position; });
  }

  void beside_slice() override {
    if (network_.rank() == 0) scout_.keep_up(all_.stored, driver_.expanded());
  }

 private:
  struct Candidate {
    Position position = 0;
    ViolationCause cause;
  };

  /// Only such work may meet a limit. All else must go through, or the others would wait for ever.
  template <class Work>
  void locally(const Work& work) {
    if (stopped_) return;
    without_limit_.reset();
    stopped_ = until_stopped(work);
    without_limit_.emplace(SIZE_MAX);
  }

  /// Each has the same guess, and so comes to the same answer, unless a limit has met it.
  bool agree_to_restart() {
    std::optional<bool> must;
    locally([&] { must = guess_.changes(footprints_); });
    const std::vector<Message> all = network_.gather(must ? Message{Word{*must}} : Message());
    if (std::ranges::any_of(all, &Message::empty)) return false;
    if (std::ranges::count(all, all.front()) != std::ssize(all))
      throw std::logic_error("the processes guess differently");
    return all.front().front() != 0;
  }

  [[nodiscard]] Message message_of_share() const {
    Message message;
    put(message, Share{own_.stored, post_.bytes_sent(), peak_resident_memory()});
    return message;
  }

  /// Says whether the search goes on.
  bool compare_notes() {
    own_.stored = driver_.stored() - (owns_start_ ? 0 : 1);
    own_.has_left_paths_out = driver_.has_left_paths_out();
    own_.has_scouted = scout_.has_found();
    own_.has_doubt = first_doubt_.get().has_value();
    own_.has_violation = first_.get().has_value();
    if (stopped_) own_.stop = stopped_->reason;
    Message message;
    put(message, own_);
    put_all(message, stopped_ ? stopped_->detail : "");
    put_all(message,
            guess_.is_in_force() && !own_.has_more ? driver_.footprints() : std::vector<por::Footprint>());

    all_ = {};
    footprints_.assign(system_.tables.roles().all().size(), {});
    for (std::size_t sender = 0; const Message& each : network_.gather(message)) {
      Reader reader(each);
      take_note(sender++, reader);
    }
    frontier_.size = all_.level_size;
    system_.watch.reach(frontier_);
    if (stopped_ || all_.has_violation || all_.has_scouted || all_.has_doubt) return false;
    if (options_.ends_once_partial && all_.has_left_paths_out && !all_.has_more) return false;
    locally([&] { system_.watch.count(all_.stored); });
    return all_.level_size > 0;
  }

  void take_note(std::size_t sender, Reader& reader) {
    const auto status = reader.one<Status>();
    const std::vector detail = reader.all<char>();
    if (status.stop && !stopped_) stopped_.emplace(*status.stop, std::string(detail.begin(), detail.end()));
    if (status.has_violation && !all_.has_violation) finder_ = sender;
    if (status.has_doubt && !all_.has_doubt) doubter_ = sender;
    all_.stored += status.stored;
    all_.level_size += status.level_size;
    for (bool Status::* const flag : {&Status::has_more, &Status::has_left_paths_out, &Status::has_doubt,
                                      &Status::has_scouted, &Status::has_violation})
      all_.*flag = all_.*flag || status.*flag;
    for (std::size_t role = 0; const por::Footprint& seen : reader.all<por::Footprint>())
      footprints_[role++] |= seen;
  }

  /// All get the message that one process makes.
  template <class Make>
  Message message_from(std::size_t sender, const Make& make) {
    Message message;
    if (sender == network_.rank()) make(message);
    return network_.gather(message)[sender];
  }

  template <class Make>
  std::invoke_result_t<Make> told_by(std::size_t sender, const Make& make) {
    const Message told = message_from(sender, [&](Message& message) { put(message, make()); });
    return Reader(told).one<std::invoke_result_t<Make>>();
  }

  State state_of(std::size_t owner, Position position) {
    State state = message_from(owner, [&](Message& message) { message = driver_.state_at(position); });
    dictionary_.translate(owner, state);
    return state;
  }

  // The owner of each state on the way back says which slice it came from, and the owner of that finds the
  // parent.
  Ending::Trace trace(std::size_t owner, Position known_to_owner) {
    Position position = told_by(owner, [&] { return known_to_owner; });
    Ending::Trace found{state_of(owner, position)};
    std::vector<Transition> way;
    for (State state = found.state; position != 0; state = state_of(owner, position)) {
      const Post::Origin origin = told_by(owner, [&] { return post_.origin_of(position); });
      owner = origin.sender;
      const std::optional parent = told_by(owner, [&] {
        std::optional<Driver::Parent> in_time;
        static_cast<void>(until_stopped(
            [&] { in_time = driver_.find_parent(origin.first, origin.end, driver_.packer()->pack(state)); }));
        return in_time;
      });
      if (!parent) return found;
      way.push_back(parent->transition);
      position = parent->position;
    }
    found.way.emplace(way.rbegin(), way.rend());
    return found;
  }

  System& system_;
  const SearchOptions& options_;
  Network& network_;
  Dictionary& dictionary_;
  FootprintGuess& guess_;
  Driver driver_;
  Post post_;
  bool owns_start_;  ///< Every store begins with the initial state, but only its owner counts and expands it.

  Status own_;
  Status all_;
  Frontier frontier_;
  std::vector<por::Footprint> footprints_;  ///< What each role has touched in any process.
  std::optional<Stopped> stopped_;
  std::optional<MemoryLimit> without_limit_;
  Least<Position, Candidate> first_;
  std::size_t finder_ = 0;
  Least<Position> first_doubt_;
  std::size_t doubter_ = 0;
  ScoutBeside scout_;
};

}  // namespace

Ending search_together(System& system, const SearchOptions& options, Network& network) {
  Dictionary dictionary(system, network);
  FootprintGuess guess(system, options.thresholds);
  for (;;) {
    Attempt attempt(system, options, network, dictionary, guess);
    if (attempt.run()) return attempt.ending();
  }
}

}  // namespace heddle::cluster
