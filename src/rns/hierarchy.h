#pragma once

#include "kernels/conversion.h"
#include "rns/basis.h"

namespace hetool::rns {

/// The sources of a conversion as a matrix (Djath, Bigou and Tisserand 2019), whose last row may be short.
/// With one column the conversion is flat.
class Hierarchy {
 public:
  Hierarchy(const kernels::Backend& backend, const Basis& sources, std::size_t columns);
  Hierarchy(const Hierarchy&) = delete;
  Hierarchy& operator=(const Hierarchy&) = delete;

  [[nodiscard]] std::size_t columns() const { return columns_; }
  /// For the kernel, so none if the conversion is flat.
  [[nodiscard]] std::span<const kernels::ConversionRow> rows() const { return rows_; }
  [[nodiscard]] bool long_sums() const { return long_sums_; }
  /// For each row, the product of all other rows, times whatever the kernel's reductions divide it by.
  [[nodiscard]] std::vector<mpz_class> row_cofactors(const Basis& sources) const;

  [[nodiscard]] std::size_t bytes() const;
  [[nodiscard]] std::size_t cofactor_bits() const { return cofactor_bits_; }

 private:
  std::size_t columns_;
  bool long_sums_;
  int montgomery_bits_;
  std::vector<kernels::ConversionRow> rows_;
  /// What `rows_` point into.
  std::vector<Word> cofactor_limbs_;
  std::size_t cofactor_bits_ = 0;
};

/// The rows of that matrix, without their cofactors.
[[nodiscard]] std::vector<kernels::ConversionRow> lay_out_rows(const kernels::Backend& backend,
                                                               const Basis& sources, std::size_t columns);

}  // namespace hetool::rns
