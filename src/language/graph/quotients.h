#pragma once

#include "language/graph/graph.h"

namespace hetool::language {

/// To the nearest, a half goes away from 0.
enum class Rounding { down, towards_zero, nearest };

/// An integer times a constant, rounded. Few results make a table of them, and more take arithmetic on bits.
[[nodiscard]] NodeId rounded_multiple(Graph& graph, NodeId integer, const mpq_class& factor,
                                      Rounding rounding);
/// It has the sign of the integer. The divisor is not 0.
[[nodiscard]] NodeId remainder_by(Graph& graph, NodeId integer, const mpz_class& divisor);

struct Division {
  NodeId quotient = 0;
  NodeId remainder = 0;
};

/// The quotient is rounded down, so the remainder has the sign of the divisor. A divisor of 0 counts as 1.
[[nodiscard]] Division floor_division(Graph& graph, NodeId dividend, NodeId divisor);

}  // namespace hetool::language
