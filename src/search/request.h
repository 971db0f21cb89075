#pragma once

#include "compile/computation.h"
#include "params/parameters.h"
#include "security/estimate.h"
#include "security/guidelines.h"

namespace hetool::plan {

constexpr Word kDefaultPlainModulus = 65537;
constexpr std::size_t kDefaultRows = std::size_t{1} << 20;

/// What a user asks of parameters.
struct Request {
  /// Each runs on the outputs of those before it, and on fresh ciphertexts for its other inputs.
  std::vector<Computation> circuits;
  Settings settings;
  /// For the inputs of a program that declares none.
  std::vector<ColumnSpec> columns;

  /// With no circuits: any computation of this depth.
  std::size_t depth = 0;
  std::optional<Word> plain_modulus;
  /// With a depth, results of this type are exact. With a program, it is that of inputs that have no other.
  std::optional<ColumnType> type;
  /// The most that an aggregate covers. If it is given, it is also the work that has to be fast.
  std::optional<std::size_t> rows;
  /// The most that a summary is split into.
  std::optional<std::size_t> shards;
  /// As in ParameterSpec.
  std::string transcipher;

  /// CKKS, whether or not the work has reals.
  bool approximate = false;
  Precision precision;
  /// As in ParameterSpec.
  bool no_sharing = false;
  /// In place of a search.
  std::optional<ParameterSpec> preset;

  std::size_t slots = 1;
  double security_bits = security::kRequiredBits;
  security::Model model;
  SecretDistribution secret;
  double sigma = 3.2;
  std::optional<std::size_t> cyclotomic_index;
  std::optional<std::size_t> ring_dimension;

  /// With none, it is FV, or for circuits BGV if that is faster.
  std::optional<exact::Variant> variant;
  std::optional<ring::Reduction> reduction;
  std::size_t word_bits = 0;

  /// Whether a program or a column has real numbers.
  [[nodiscard]] bool has_reals() const;
  [[nodiscard]] bool is_real() const { return approximate || (preset && preset->reals) || has_reals(); }
  [[nodiscard]] std::size_t most_rows() const { return rows.value_or(kDefaultRows); }
  [[nodiscard]] std::size_t most_shards() const;
  [[nodiscard]] bool allows(const ring::RingShape& shape) const {
    return cyclotomic_index.value_or(shape.index) == shape.index &&
           ring_dimension.value_or(shape.dimension) == shape.dimension;
  }
};

}  // namespace hetool::plan
