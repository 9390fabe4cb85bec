#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "checker/report/page.hpp"
#include "checker/result/verdict.hpp"

namespace heddle {

using Json = nlohmann::ordered_json;

/// The verdict of a command that runs one schedule or prints something, and so proves nothing.
inline constexpr const char* unchecked_verdict = "unchecked";

/// What a command has to say, for people and for scripts.
struct Report {
  Verdict verdict = Verdict::Verified;
  std::string text;
  Json json;
  Page page;
  bool is_refusal = false;  ///< The text belongs on standard error, as that of an error does.
  bool is_told = false;     ///< The command has printed all that it has to say.
  /// Tables that may be too long to hold as text or as JSON. Both have only a mark for each: see
  /// printing.hpp.
  std::vector<Outcomes> tables;

  /// Says that a command which met no violation has proved nothing either. Its exit code stays 0.
  void disclaim() { json["verdict"] = unchecked_verdict; }
  [[nodiscard]] std::string verdict_name() const {
    return json.is_object() ? json.value("verdict", std::string(name(verdict))) : std::string(name(verdict));
  }
  void add_note(const std::string& note);
};

}  // namespace heddle
