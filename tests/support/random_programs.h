#pragma once

#include <gmpxx.h>

#include <optional>
#include <random>
#include <string>
#include <vector>

#include "table/table.h"

namespace hetool::test {

using Numbers = std::vector<mpz_class>;
/// A mean or a variance of no rows has no value.
using Rationals = std::vector<std::optional<mpq_class>>;

/// A program, its input, and its result as GMP computes it while the text is drawn.
struct Sample {
  std::string text;
  std::vector<ColumnSpec> specs;
  std::vector<Numbers> columns;
  std::vector<Rationals> expected;
};

struct SampleSize {
  std::size_t column_bits = 0;
  int nesting = 0;
};

/// The seed decides the text and the types, so samples of different lengths share a program. In turn, seeds
/// give results by row, over all rows, by group, and by row from aggregates.
[[nodiscard]] Sample draw_sample(std::size_t seed, SampleSize size, std::size_t rows);

/// Both ends of the type come first, in an order that differs from column to column.
[[nodiscard]] Numbers draw_column(const ColumnType& type, std::size_t rows, std::mt19937_64& random);

[[nodiscard]] Table table_of(const std::vector<ColumnSpec>& specs, const std::vector<Numbers>& columns);
[[nodiscard]] std::vector<Rationals> values_of(const Table& table);

}  // namespace hetool::test
