#include <fmt/format.h>

#include "checker/analysis/domain/prover.hpp"
#include "checker/analysis/liveness/lasso.hpp"
#include "checker/analysis/safety/hunt.hpp"
#include "checker/analysis/safety/statistics.hpp"
#include "checker/api/heddle.hpp"
#include "checker/api/keep_going.hpp"
#include "checker/api/sc_comparison.hpp"
#include "checker/api/search_scope.hpp"
#include "frontend/base/text.hpp"
#include "frontend/driver/compile.hpp"

namespace heddle {
namespace {

Result verify_in(Domain domain, const Inquiry& inquiry) {
  return std::move(Prover(domain).check(inquiry).back().result);
}

/// Checks all but the `ltl` properties of other names.
Result verify_one_ltl(Domain domain, const Inquiry& inquiry, const std::string& wanted) {
  ir::Program program = inquiry.program;
  std::vector<std::string> others;
  std::erase_if(program.temporal_properties, [&](const ir::TemporalProperty& property) {
    const std::string name = name_of(property, inquiry.source);
    if (name != wanted) others.push_back(name);
    return name != wanted;
  });
  if (program.temporal_properties.empty())
    throw InputError("the model has no `ltl` property `" + printable(wanted) + "`" +
                     did_you_mean(wanted, others));
  Result result = verify_in(domain, inquiry.of(program));
  if (result.verdict() != Verdict::Verified) return result;
  for (const std::string& name : others) {
    result.notes.push_back("ltl `" + name + "` was not checked");
    result.unchecked.push_back("ltl `" + name + "`");
  }
  return result;
}

/// Each of these flags has a search of its own.
void require_one_search(const VerifyOptions& options, Domain domain, const Job& job) {
  std::vector<std::string> flags;
  for (const auto& [is_given, flag] : {std::pair{options.random_seed.has_value(), "--random"},
                                       {options.preemptions.has_value(), "--preemptions"},
                                       {options.ltl.has_value(), "--ltl"},
                                       {options.gathers_statistics, "--stats"},
                                       {options.keeps_going, "--keep-going"},
                                       {domain != Domain::Concrete, "--domain"}}) {
    if (is_given) flags.push_back(fmt::format("`{}`", flag));
  }
  if (job.network != nullptr && !flags.empty())
    throw InputError(fmt::format("several processes cannot run {}; use `heddle`", flags[0]));
  if ((options.random_seed || options.preemptions) && flags.size() > 1)
    throw InputError(fmt::format("{} does not go with {}", flags[0], flags[1]));
}

}  // namespace

VerifyResult verify(Job& job, const Model& model, const VerifyOptions& options) {
  // The domains know only the instructions that heddle's own language makes.
  const bool falls_back =
      options.domain == Domain::Auto && !is_in_own_language(model.source(), model.compile_options());
  const Domain domain = falls_back ? Domain::Concrete : options.domain;
  if (domain != Domain::Concrete)
    require_own_language(model.source(), model.compile_options(), "an abstract domain");

  require_one_search(options, domain, job);
  return run_search(job, model, [&](Inquiry inquiry) {
    if (options.random_seed) return VerifyResult{hunt_at_random(inquiry, *options.random_seed)};
    if (std::optional hunted =
            options.preemptions ? hunt_by_preemptions(inquiry, *options.preemptions) : std::nullopt)
      return VerifyResult{std::move(*hunted)};
    inquiry.search.samples_evenly = options.gathers_statistics;
    VerifyResult result{options.ltl ? verify_one_ltl(domain, inquiry, *options.ltl)
                                    : verify_in(domain, inquiry)};
    compare_with_sc(inquiry, result);
    if (options.preemptions)
      result.notes.emplace_back(
          "the bound on preemptions leaves no state out, so the whole model was checked");
    if (options.gathers_statistics && !result.stopped &&
        until_stopped([&] { result.statistics = gather_statistics(inquiry, result); }))
      result.notes.emplace_back("a limit was reached before the statistics were complete");
    if (options.keeps_going && result.violation &&
        until_stopped([&] { result.violations = keep_going(inquiry, result, options.ltl); }))
      result.notes.emplace_back("a limit was reached, so there may be more violations");
    return result;
  });
}

}  // namespace heddle
