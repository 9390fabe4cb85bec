#pragma once

#include "checker/report/result_report.hpp"
#include "checker/result/saved_result.hpp"

namespace heddle {

/// The report on one execution that has no violation. It does not say `VERIFIED`, since nothing was searched.
[[nodiscard]] Report report_of(const Story& story, const std::string& summary, const Circumstances& run);

/// The same, for one that did not get to where it should: the verdict is `incomplete`.
[[nodiscard]] Report unfinished_report_of(const Story& story, const std::string& why,
                                          const Circumstances& run);
[[nodiscard]] Report report_of(const Replayed& replayed, const SavedResult& saved, const Circumstances& run);

/// A state, for `heddle step`.
[[nodiscard]] std::string scene_text(const SceneView& scene);

}  // namespace heddle
