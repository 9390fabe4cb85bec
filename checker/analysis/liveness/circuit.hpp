#pragma once

#include <vector>

#include "checker/analysis/liveness/product.hpp"

namespace heddle::liveness {

/// A way from node 0, and a cycle from where that ends.
struct Circuit {
  std::vector<EdgeRef> lead_in;
  std::vector<EdgeRef> loop;
};

/// A short fair execution of a product that has one.
[[nodiscard]] Circuit find_circuit(Product product, ir::Fairness fairness, const Watch& watch);

}  // namespace heddle::liveness
