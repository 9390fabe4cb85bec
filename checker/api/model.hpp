#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "checker/result/saved_result.hpp"
#include "frontend/base/source.hpp"

namespace heddle {

struct CompileOptions;

/// What a model means. An option that is not given comes from the model's `option` lines, or has its default.
struct ModelOptions {
  enum class Races : std::uint8_t { Report, Ignore };
  enum class Granularity : std::uint8_t { Access, Statement, Word };
  enum class Leaks : std::uint8_t { Ignore, Report };
  enum class Wakeups : std::uint8_t { Spurious, Exact };
  enum class Fairness : std::uint8_t { Weak, Strong, None };
  enum class Memory : std::uint8_t { Sc, Tso, Pso };

  enum class Language : std::uint8_t { Heddle, Promela };
  enum class Check : std::uint8_t { Report, Ignore };

  /// Each is `NAME=VALUE`, and overrides a `const`. The last for a name wins.
  std::vector<std::string> defines;
  std::optional<Races> races;
  std::optional<Granularity> granularity;
  std::optional<int> word_bits;
  std::optional<Leaks> leaks;
  std::optional<Wakeups> wakeups;
  std::optional<Fairness> fairness;
  std::optional<Check> deadlock;
  std::optional<Check> assertions;
  std::vector<std::string> properties;  ///< Unless it is empty, only those named here are checked.
  std::optional<Memory> memory;
  /// One form for every transaction, or a list such as `deposit=read_committed,audit=serializable` for some.
  std::optional<std::string> form;
  std::optional<Language> language;          ///< By default, the name of the file decides.
  std::vector<std::string> include_folders;  ///< Where an `#include` looks, after the folder of its own file.
};

/// A compiled model. It never changes, so threads may share it, and copies are cheap.
class Model {
 public:
  /// Throws `InputError` if the text is no valid model.
  explicit Model(std::shared_ptr<const Source> source, const ModelOptions& options = {});
  /// The variant that a saved schedule ran in. `options` beat those that were saved.
  Model(std::shared_ptr<const Source> source, const ModelOptions& options, const SavedResult& saved);

  [[nodiscard]] const Source& source() const { return *source_; }
  /// Such as "N = 5": every constant if there are few, or else those that are overridden.
  [[nodiscard]] std::vector<std::string> settings() const;
  [[nodiscard]] bool has_database() const;
  /// The forms that the options or a saved result have imposed; empty if there are none.
  [[nodiscard]] const std::string& form() const { return form_; }
  /// The register code, for people to read.
  [[nodiscard]] std::string ir_text() const;
  /// The abstract program of its relaxed reads, for people to read.
  [[nodiscard]] std::string abstract_text() const;

  // For heddle's own use: these types are not public.
  [[nodiscard]] const ir::Program& program() const { return *program_; }
  [[nodiscard]] const CompileOptions& compile_options() const { return *options_; }

 private:
  std::shared_ptr<const Source> source_;
  std::shared_ptr<const CompileOptions> options_;
  std::shared_ptr<const ir::Program> program_;
  std::string form_;
};

}  // namespace heddle
