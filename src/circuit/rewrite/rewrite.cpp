#include "circuit/rewrite/rewrite.h"

#include "circuit/rewrite/order.h"

namespace hetool::rewrite {

std::vector<Circuit> alternatives(const Circuit& on_bits) { return {in_frugal_order(on_bits)}; }

}  // namespace hetool::rewrite
