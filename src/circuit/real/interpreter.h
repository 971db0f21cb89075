#pragma once

#include "circuit/program/interpreter.h"

namespace hetool::real {

/// Computes a program's real nodes in the clear, far more precisely than any encrypted run.
class Interpreter {
 public:
  /// As for program::Interpreter. It keeps a reference to the analysis.
  Interpreter(const program::Analysis& analysis, const std::vector<ClearInput>& inputs, std::size_t rows);

  /// Calls `visit` with each of these rows, while the wanted nodes hold their values for it.
  void for_each_row(const std::vector<Id>& wanted, std::size_t first, std::size_t count,
                    const std::function<void(std::size_t)>& visit);
  [[nodiscard]] const Real& operator[](Id id) const { return values_[id]; }

  /// Of a node that is the same for every row.
  [[nodiscard]] Real scalar(Id id);
  /// All columns, with 17 significant digits for reals.
  [[nodiscard]] Table outputs();

 private:
  void compute_means(const std::vector<Id>& wanted);
  /// All that the wanted nodes need and that is not yet known, but for the operands of means.
  [[nodiscard]] std::vector<Id> steps_for(const std::vector<Id>& wanted) const;
  void run(const std::vector<Id>& wanted, std::size_t first, std::size_t count,
           const std::function<void(std::size_t)>& visit);
  void compute(Id id, std::size_t row);

  const program::Analysis* analysis_;
  std::vector<ClearInput> inputs_;
  std::size_t rows_;
  program::Interpreter integers_;
  SecretVector<Real> values_;
  /// Of the nodes that are the same for every row.
  std::vector<bool> known_;
};

}  // namespace hetool::real
