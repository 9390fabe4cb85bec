#include "checker/tools/cli/verify.hpp"

#include "checker/analysis/liveness/check.hpp"

namespace heddle::cli {

Result verify(const Inquiry& inquiry, const std::optional<std::vector<Index>>& outcomes) {
  return check_all(inquiry, outcomes);
}

}  // namespace heddle::cli
