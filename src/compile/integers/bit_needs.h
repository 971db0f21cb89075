#pragma once

#include <optional>
#include <set>
#include <vector>

#include "language/analysis/analysis.h"
#include "params/forms.h"
#include "params/spec.h"

/// Finds from the graph alone which columns have to be there bit by bit, so that forms are settled before any
/// gate is made.
namespace hetool::integers {

struct BitNeeds {
  /// The inputs that are whole, but are compared or taken apart.
  std::set<std::size_t> inputs;
  /// A total that is, which no form of the inputs allows.
  std::optional<language::NodeId> total;
};

/// What the outputs need under an odd modulus, if they have these forms.
[[nodiscard]] BitNeeds find_bit_needs(const language::Analysis& analysis, const std::vector<Form>& forms);

/// An output is in bits where the schema has a column of its name so, unless the inputs cannot give those
/// bits.
[[nodiscard]] std::vector<Form> result_forms(const language::Analysis& analysis, const Schema& schema,
                                             const Plaintexts& plaintexts);

/// The refusals, for needs that are not met.
[[nodiscard]] Error lacks_bits(const ColumnSpec& column, const language::Query& query);
[[nodiscard]] Error total_has_no_bits(const language::Graph& graph, language::NodeId total, bool is_on_bits);

}  // namespace hetool::integers
