#pragma once

#include "language/interpret/ball.h"
#include "language/interpret/interpreter.h"

namespace hetool::real {

/// Computes a program's real nodes in the clear, far more precisely than any encrypted run.
class Interpreter {
 public:
  static constexpr mpfr_prec_t kUsualBits = 256;
  /// As for program::Interpreter. It keeps a reference to the analysis.
  Interpreter(const program::Analysis& analysis, const std::vector<ClearInput>& inputs, std::size_t rows,
              mpfr_prec_t bits = kUsualBits);

  /// Calls `visit` with each of these rows, while the wanted nodes hold their values for it.
  void for_each_row(const std::vector<Id>& wanted, std::size_t first, std::size_t count,
                    const std::function<void(std::size_t)>& visit);
  [[nodiscard]] Real operator[](Id id) const { return values_[id].value(); }

  /// Of a node that is the same for every row.
  [[nodiscard]] Real scalar(Id id);
  /// All columns, with 17 significant digits for reals. A cell whose roundings leave it fewer is computed
  /// again with far more bits.
  [[nodiscard]] Table outputs();

 private:
  void compute_means(const std::vector<Id>& wanted);
  /// All that the wanted nodes need and that is not yet known, but for the operands of means.
  [[nodiscard]] std::vector<Id> steps_for(const std::vector<Id>& wanted) const;
  void run(const std::vector<Id>& wanted, std::size_t first, std::size_t count,
           const std::function<void(std::size_t)>& visit);
  void compute(Id id, std::size_t row);
  /// Of a column whose nodes hold their values, for this row of a summary; nothing for an empty group.
  [[nodiscard]] std::optional<Ball> cell_of(const program::OutputColumn& output, std::size_t which) const;

  const program::Analysis* analysis_;
  std::vector<ClearInput> inputs_;
  std::size_t rows_;
  program::Interpreter integers_;
  Ball scratch_;
  SecretVector<Ball> values_;
  /// Of the nodes that are the same for every row.
  std::vector<bool> known_;
};

}  // namespace hetool::real
