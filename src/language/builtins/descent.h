#pragma once

#include <vector>

#include "language/analysis/analysis.h"
#include "language/graph/graph.h"

namespace hetool::language {

/// The sigmoid's stand-in holds on [-kSigmoidReach, kSigmoidReach].
constexpr double kSigmoidReach = 8;

/// Logistic regression by Nesterov's accelerated gradient, with a cubic for the sigmoid (Kim, Song, Kim, Lee
/// and Cheon 2018). `columns` are the label and then the features.
///
/// Each feature is mapped from its range to [-1, 1]. So the sizes of the weights add up to the largest
/// argument that any row could give the sigmoid, and each iteration's weights are a guard of the result.
void add_descent(Analysis& analysis, const Statistics& settings, const std::vector<NodeId>& columns);

}  // namespace hetool::language
