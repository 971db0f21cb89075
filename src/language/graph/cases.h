#pragma once

#include <functional>
#include <map>
#include <optional>

#include "language/graph/graph.h"

/// Values that are one of a few constants. Any function of one is a sum of its conditions.
namespace hetool::language {

/// By value, the condition that it has that. Just one of them holds.
using Cases = std::map<mpz_class, NodeId>;

/// For a choice among constants, and for any node whose range has at most `most_values`.
[[nodiscard]] std::optional<Cases> cases_of(Graph& graph, NodeId node, std::size_t most_values = 0);
[[nodiscard]] NodeId value_of(Graph& graph, const Cases& cases);
/// Whether one of them holds, where no two do.
[[nodiscard]] NodeId any_of_exclusive(Graph& graph, const std::vector<Term>& conditions);

/// A function of a node, as a choice among its results. It refuses if they change too often.
[[nodiscard]] NodeId tabulate(Graph& graph, NodeId node,
                              const std::function<mpz_class(const mpz_class&)>& function, bool is_monotone);

}  // namespace hetool::language
