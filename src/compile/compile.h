#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "compile/plan.h"

namespace hetool::compile {

/// Ways to do one job that are equally welcome.
using Candidates = std::vector<std::shared_ptr<const Gates>>;
/// Returns whether one of them is right, so that no more are needed.
using Offer = std::function<bool(const Candidates&)>;

/// `lower` offers candidates, the most welcome first. This gives the fastest right plan of the first offer
/// that has one, or else the plan that comes closest.
[[nodiscard]] Plan compile(const std::function<void(const Offer&)>& lower, const Parameters& parameters,
                           const StoredInputs& inputs, const Demands& demands);

}  // namespace hetool::compile
