#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "checker/report/page.hpp"
#include "checker/result/verdict.hpp"

namespace heddle {

using Json = nlohmann::ordered_json;

/// What a command has to say, for people and for scripts.
struct Report {
  Verdict verdict = Verdict::Verified;
  std::string text;
  Json json;
  Page page;
  bool is_refusal = false;  ///< The text belongs on standard error, as that of an error does.
  bool is_told = false;     ///< The command has printed all that it has to say.
};

}  // namespace heddle
