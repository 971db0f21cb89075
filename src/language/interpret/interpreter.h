#pragma once

#include "circuit/clear.h"
#include "language/analysis/analysis.h"

namespace hetool::program {

/// Computes a program's nodes in the clear, on integers of any size.
class Interpreter {
 public:
  /// `inputs` has an entry for each input of the analysis, to which it keeps a reference. Only nodes that
  /// depend on none without a column may be asked for.
  Interpreter(const Analysis& analysis, std::vector<ClearInput> inputs, std::size_t rows);

  /// Of a node that is the same for every row.
  [[nodiscard]] mpz_class scalar(NodeId node);
  [[nodiscard]] Column column(const ColumnSpec& spec, NodeId node);
  /// It leaves the columns of reals blank.
  [[nodiscard]] Table outputs();

  /// Calls `visit` with each of these rows, while the wanted nodes hold their values for it.
  void for_each_row(const std::vector<NodeId>& wanted, std::size_t first, std::size_t count,
                    const std::function<void(std::size_t)>& visit);
  [[nodiscard]] const mpz_class& operator[](NodeId id) const { return values_[id]; }

 private:
  /// The nodes that have to be computed again for each row. All others that these need are computed now.
  [[nodiscard]] std::vector<NodeId> prepare(const std::vector<NodeId>& wanted);
  void compute(NodeId id, std::size_t row);

  const Analysis* analysis_;
  std::vector<ClearInput> inputs_;
  std::size_t rows_;
  std::vector<mpz_class> values_;
  /// Of the nodes that are the same for every row.
  std::vector<bool> known_;
};

}  // namespace hetool::program
