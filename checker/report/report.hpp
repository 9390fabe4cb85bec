#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "checker/result/verdict.hpp"

namespace heddle {

using Json = nlohmann::ordered_json;

/// What a command has to say, for people and for scripts.
struct Report {
  Verdict verdict = Verdict::Verified;
  std::string text;
  Json json;
};

}  // namespace heddle
