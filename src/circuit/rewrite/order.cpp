#include "circuit/rewrite/order.h"

namespace hetool::rewrite {

Circuit in_frugal_order(const Circuit& any) {
  const std::vector<bool> live = any.live_gates();
  std::vector<Wire> order;
  for (Wire wire = 0; wire < live.size(); ++wire)
    if (live[wire] || any.gates()[wire].kind == Gate::Kind::input) order.push_back(wire);
  return any.reordered(order);
}

}  // namespace hetool::rewrite
