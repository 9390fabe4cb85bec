#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "checker/analysis/safety/check.hpp"
#include "checker/result/repair.hpp"
#include "checker/tools/cli/command.hpp"
#include "checker/tools/cli/job.hpp"
#include "frontend/heddle/compile/compile.hpp"

namespace heddle::cli {

/// `-D` and the flags that change what a model means.
[[nodiscard]] Flags model_flags();
/// `--reduce`, `--max-states` and those of a job.
[[nodiscard]] Flags search_flags();

/// Throws `InputError` for a bad `--reduce`.
[[nodiscard]] por::Reductions reductions_of(const Settings& settings);

[[nodiscard]] Flag domain_flag(Domain usual);
[[nodiscard]] Domain domain_of(const Call& call, Domain usual);

struct Model {
  std::shared_ptr<const Source> source;
  ir::Program program;  ///< Ready to run.
};

/// What `-D` and the other flags of a model ask for.
[[nodiscard]] CompileOptions compile_options(const Call& call);

/// Throws `InputError` as `Source` does, and `Stopped` if the watch stops before a pipe has ended.
[[nodiscard]] std::shared_ptr<const Source> read_source(const std::string& path, const Watch& watch);
/// The same for a command that limits each part: the reading counts as one.
[[nodiscard]] std::shared_ptr<const Source> read_source_as_part(const std::string& path, const Call& call);

/// Reads and compiles a model. `options` beat both its `option` lines and the flags.
[[nodiscard]] Model load_model(Call& call, const std::string& path,
                               const std::map<std::string, std::string>& options = {});

/// A job that searches the model of a call's first operand.
class ModelJob {
 public:
  explicit ModelJob(Call& call, const std::map<std::string, std::string>& options = {});

  /// For this model, or for a variant of it.
  [[nodiscard]] Inquiry inquiry(const Model& of) {
    return {*of.source, of.program, job_.watch, reductions_, {.jobs = job_.jobs}};
  }
  [[nodiscard]] Inquiry inquiry() { return inquiry(model); }
  /// See `Job::finish`.
  [[nodiscard]] Circumstances finish();
  /// Finishes, and builds the report within the limit on memory. If it does not fit, the one that it gives
  /// has the verdict and the gist of `result`.
  [[nodiscard]] Report report(const Result& result, const std::function<Report(const Circumstances&)>& build);
  [[nodiscard]] Report report(const Result& result);

  const Model model;
  const Settings settings;

 private:
  const Budget& budget_;
  CompileOptions given_;
  por::Reductions reductions_;
  Job job_;
};

}  // namespace heddle::cli
