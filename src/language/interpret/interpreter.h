#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "language/analysis/analysis.h"
#include "language/graph/graph.h"
#include "language/interpret/ball.h"
#include "table/clear_input.h"

namespace hetool::language {

/// Computes a query's nodes in the clear: integers of any size, and reals far more precisely than any
/// encrypted run.
class Interpreter {
 public:
  static constexpr mpfr_prec_t kUsualBits = 256;

  /// `inputs` has an entry for each input of the analysis, to which it keeps a reference. Only nodes that
  /// depend on none without a column may be asked for.
  Interpreter(const Analysis& analysis, std::vector<ClearInput> inputs, std::size_t rows,
              mpfr_prec_t bits = kUsualBits);

  /// Calls `visit` with each of these rows, while the wanted nodes hold their values for it.
  void for_each_row(const std::vector<NodeId>& wanted, std::size_t first, std::size_t count,
                    const std::function<void(std::size_t)>& visit);
  /// The value that a node of either kind holds.
  [[nodiscard]] Real real(NodeId id) const;
  [[nodiscard]] const mpz_class& integer(NodeId id) const { return integers_[id]; }

  /// These two take a node that is the same for every row.
  [[nodiscard]] mpz_class scalar(NodeId node);
  [[nodiscard]] Real real_scalar(NodeId node);
  [[nodiscard]] Column column(const ColumnSpec& spec, NodeId node);
  /// A real has 17 significant digits. A cell whose roundings leave it fewer is computed again with far more
  /// bits.
  [[nodiscard]] Table outputs();

 private:
  /// The nodes that these need and that are not yet known, in order; without `all`, only those of each row.
  [[nodiscard]] std::vector<NodeId> steps_for(const std::vector<NodeId>& wanted, bool all) const;
  void compute_scalars(const std::vector<NodeId>& wanted);
  /// Those among these nodes, whose operands need only what is known.
  void compute_totals(std::vector<NodeId> scalars);
  void run(const std::vector<NodeId>& wanted, std::size_t first, std::size_t count,
           const std::function<void(std::size_t)>& visit);
  void compute_exact(NodeId id, std::size_t row);
  void compute_real(NodeId id, std::size_t row);
  /// The cell of a column whose nodes hold their values, for this row of a summary; nothing for an empty
  /// group.
  [[nodiscard]] std::optional<Ball> ball_of(const OutputColumn& output, std::size_t which) const;
  [[nodiscard]] Decimal real_cell(const OutputColumn& output, std::size_t row);

  const Analysis* analysis_;
  std::vector<ClearInput> inputs_;
  std::size_t rows_;
  /// By node; each uses the one for its kind.
  std::vector<mpz_class> integers_;
  SecretVector<std::optional<Ball>> reals_;
  /// Only a node that is the same for every row stays known.
  std::vector<bool> known_;
  Ball scratch_;
  std::unique_ptr<Interpreter> careful_;
};

}  // namespace hetool::language
