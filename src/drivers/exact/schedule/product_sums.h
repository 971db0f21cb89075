#pragma once

#include "drivers/exact/schedule/dataflow.h"

namespace hetool::exact {

/// Joins the products that a sum adds into gates that are relinearised once. A product that several sums add
/// is computed in each, wherever that leaves fewer relinearisations. Nothing if there is none to join.
[[nodiscard]] std::optional<std::vector<Node>> sum_products(const std::vector<Node>& nodes);

}  // namespace hetool::exact
