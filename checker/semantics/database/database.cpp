// Joins the database to the machine: what each instruction does, and how it merges into steps.
#include "checker/semantics/database/database.hpp"

#include <algorithm>
#include <memory>
#include <stdexcept>

#include "checker/semantics/database/server.hpp"
#include "checker/semantics/database/statement.hpp"
#include "checker/semantics/database/transaction.hpp"
#include "frontend/base/diagnostic.hpp"

namespace heddle::database {
namespace {

using ir::Mover;
using ir::Op;

Fault fault_of(const Objection& objection) {
  const Kind kind = objection.problem == Problem::Cycle               ? Kind::NotSerializable
                    : objection.error == sql::Error::DeadlockDetected ? Kind::Deadlock
                                                                      : Kind::Sql;
  return {.cause = Fault::Cause::Objection,
          .a = static_cast<Word>(objection.problem),
          .b = objection.is_of_probe ? 1 : static_cast<Word>(objection.error),
          .objection = kind};
}

/// The rows of a loop that may come next.
std::size_t next_rows(const std::vector<ResultRow>& rows) {
  const auto tied =
      std::ranges::find_if(rows, [&](const ResultRow& row) { return row.order != rows.front().order; });
  return static_cast<std::size_t>(tied - rows.begin());
}

class Client final : public Extension {
 public:
  Client(StepContext& context, Storage& storage) : step_(context), server_(context, storage) {}

  // What reads only a snapshot gives the same whenever it runs, and so does a commit that has nothing to
  // write. To start closing only lets others fail, so it may as well happen at once.
  [[nodiscard]] std::optional<Mover> mover(const Site& site) override {
    if (site.op != Op::Sql && site.op != Op::SqlEnd) return std::nullopt;
    const Standing standing = standing_in(step_.thread().tail);
    if (standing.phase == Phase::Aborted)
      return standing.must_wait && site.op == Op::SqlEnd ? Mover::First : Mover::Local;
    if (!step_.system().setup.reductions.por || step_.system().features->meet_threads) return Mover::First;
    const bool is_local =
        site.op == Op::SqlEnd
            ? standing.phase == Phase::Open || (!standing.has_locks && !standing.is_serializable())
            : standing.has_snapshot && !standing.in_statement &&
                  (!standing.is_serializable() || server_.schema.statements[site.id].locks());
    return is_local ? Mover::Local : Mover::First;
  }

  [[nodiscard]] std::optional<Flow> execute(const Site& site) override {
    const Standing standing = standing_in(step_.thread().tail);
    if (site.op == Op::SqlFailed || (site.op == Op::Sql && standing.phase == Phase::Aborted)) {
      step_.slot(site.out) = Word{site.op == Op::SqlFailed && standing.phase == Phase::Aborted};
      return Flow::Next;
    }
    server_.open();
    try {
      const Flow flow = run(site);
      if (flow == Flow::Block) {
        server_.close_unchanged();
        return step_.block();
      }
      server_.close();
      return (step_.now().flags & Path::real) == 0 && !server_.runs_alone() ? Flow::Stop : flow;
    } catch (const Objection& objection) {
      server_.close_unchanged();
      return step_.fail(fault_of(objection));
    } catch (const Abandoned& abandoned) {
      return abandoned.flow;
    }
  }

 private:
  /// An instruction that has further actions to come stays where it is, and gives `Flow::Jumped`.
  Flow run(const Site& site) {
    Session& session = server_.session;
    if (ir::traits(site.op).reach == ir::Reach::Shared) {
      // Nearly any action can make another thread wait, or end its wait.
      if (step_.system().setup.observers.enabledness) step_.now().flags |= Path::visible;
      if (server_.is_scripted && !server_.runs_alone() && !has_turn()) return Flow::Block;
    }
    switch (site.op) {
      case Op::SqlBegin:
        session.standing = {.phase = Phase::Open,
                            .level = static_cast<sql::Level>(site.in[0].value),
                            .has_catch = site.in[1].value != 0};
        if (server_.tells()) server_.tell({.kind = Happening::Kind::Begins});
        break;
      case Op::SqlEnd: return end(site);
      case Op::SqlRollback: roll_back(server_); break;
      case Op::Sql:
        if (!statement_.act(site)) return Flow::Block;
        if (session.cursor) return Flow::Jumped;
        step_.slot(site.out) = statement_.result();
        break;
      default: visit_rows(site, session.loops);
    }
    return Flow::Next;
  }

  Flow end(const Site& site) {
    Standing& standing = server_.session.standing;
    if (standing.phase == Phase::Open) {
      start_closing(server_);
      return Flow::Jumped;
    }
    if (standing.phase == Phase::Closing) {
      if (fails_harmlessly(server_) || !commit(server_)) return Flow::Jumped;
    } else if (standing.must_wait) {
      server_.touch(por::RowClasses::serializable, false);
      return Flow::Block;
    }
    step_.slot(site.out) = static_cast<Word>(standing.error);
    standing = {};
    return Flow::Next;
  }

  void visit_rows(const Site& site, std::vector<std::vector<ResultRow>>& loops) {
    std::vector<ResultRow>& rows = loops.back();
    const bool is_in_property = step_.self() == 0;
    if (site.op == Op::RowsLeft) {
      const std::size_t tied = next_rows(rows);
      if (is_in_property && tied > 1 && site.in[0].value == 0 && rows[tied - 1].values != rows.front().values)
        throw Objection(Problem::OpenOrder);
      step_.slot(site.out) = static_cast<Word>(is_in_property ? std::min<std::size_t>(tied, 1) : tied);
    } else if (site.op == Op::RowColumn) {
      step_.slot(site.out) = static_cast<Word>(rows[step_.value(site.in[0])].values[step_.value(site.in[1])]);
    } else if (site.op == Op::DropRow) {
      const bool has_rival = is_in_property && next_rows(rows) > 1;
      rows.erase(rows.begin() + step_.number(site.in[0]));
      step_.slot(site.out) = has_rival ? 1 : 0;
    } else {
      loops.pop_back();
    }
  }

  /// In a script, a statement goes on until it ends or waits, and the one that began first goes first.
  bool has_turn() {
    const auto is_under_way = [&](const Session& session) {
      return session.standing.phase == Phase::Closing ||
             (session.cursor &&
              !is_barred_by(want_of(server_.schema, session), server_.locks(), session.locks));
    };
    const auto ticket = [](const Session& session) { return session.cursor ? session.cursor->ticket : 0; };
    const Session& own = server_.session;
    return own.standing.phase == Phase::Aborted ||
           std::ranges::none_of(server_.peers(), [&](const Peer& peer) {
             return is_under_way(peer.session) && (!is_under_way(own) || ticket(peer.session) < ticket(own));
           });
  }

  StepContext& step_;
  Server server_;
  StatementRun statement_{server_};
};

class Database final : public Monitor {
 public:
  explicit Database(Index first_word) : storage(first_word) {}

  [[nodiscard]] bool claims(Op op) const override { return ir::is_sql(op); }
  [[nodiscard]] std::unique_ptr<Extension> attach(StepContext& context) override {
    return std::make_unique<Client>(context, storage);
  }
  [[nodiscard]] std::uint64_t fingerprint(const System& /*system*/, Word word) const override {
    return hash(storage[word]);
  }
  [[nodiscard]] Word last_word() const override { return storage.size(); }
  [[nodiscard]] std::vector<Word> spell(Word word) const override {
    return {storage[word].begin(), storage[word].end()};
  }
  [[nodiscard]] Word word_for(const System& /*system*/, Words spelt, const WordVisitor& /*visit*/) override {
    return storage.intern(spelt);
  }
  void reclaim() override { storage.reclaim(); }

  [[nodiscard]] por::Footprint pending(const System& system, Chunk chunk) const override {
    Session session;
    restore(session_words(chunk.tail()), session);
    if (session.standing.is_serializable() || session.standing.must_wait)
      session.footprint.push_back(por::RowClasses::serializable);
    const por::Locations& locations = system.tables.locations();
    por::Footprint all;
    for (const Word row_class : session.footprint)
      all.add(locations.mask(locations.of_rows(row_class)), true);
    return all;
  }

  Storage storage;
};

}  // namespace

void add(const ir::Program& program, FeatureSet& features) {
  if (!program.database) return;
  Database& database = features.add(std::make_unique<Database>(static_cast<Index>(features.monitors.size())));
  features.monitors.insert(features.monitors.end(), part_count, &database);
  features.has_tails = true;
  features.interrupt_threads = true;
  features.read_anywhere = features.read_anywhere || program.semantics.whole_statements;
}

void refuse(const ir::Program& program, std::string_view subject) {
  if (program.database)
    throw InputError(std::string(subject) + " has no meaning for a model with a database");
}

Contents contents_of(const System& system, const State& state) {
  for (const Monitor* const monitor : system.features->monitors) {
    const auto* const database = dynamic_cast<const Database*>(monitor);
    if (database == nullptr) continue;
    Contents contents;
    restore(database->storage[state[database->storage.address(system, Part::OfRows)]], contents.rows);
    system.for_each_thread(state, [&](Address thread) {
      Session& session = contents.sessions.emplace_back(Peer{thread}).session;
      if (state[thread] != ended_thread) restore(session_words(system.chunk(state, thread).tail()), session);
    });
    return contents;
  }
  throw std::logic_error("the model has no database");
}

}  // namespace heddle::database
