#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "compile/computation.h"
#include "params/spec.h"
#include "security/estimate.h"
#include "security/guidelines.h"

namespace hetool::search {

constexpr Word kDefaultPlainModulus = 65537;
constexpr std::size_t kDefaultRows = std::size_t{1} << 20;
/// Unless `paramgen` is told otherwise, a summary has room for the noise of so many shards.
constexpr std::size_t kDefaultShards = 16;

/// What a user asks of parameters.
struct Request {
  /// Each runs on the outputs of those before it, and on fresh ciphertexts for its other inputs.
  std::vector<compile::Computation> circuits;
  /// Each runs on fresh ciphertexts alone instead, which all share.
  bool are_independent = false;
  BuiltinOptions options;
  /// For the inputs of a program that declares none.
  std::vector<ColumnSpec> columns;
  /// As in Schema. `columns` are then those of its tables, both by their names and as TABLE.COLUMN.
  std::string schema;

  /// With no circuits: any computation of this depth.
  std::size_t depth = 0;
  std::optional<Word> plain_modulus;
  /// With a depth, results of this type are exact. With a program, it is that of inputs that have no other.
  std::optional<ColumnType> type;
  /// The most that an aggregate covers. If it is given, it is also the work that has to be fast.
  std::optional<std::size_t> rows;
  /// The most that a summary is split into.
  std::optional<std::size_t> shards;
  /// As in KeySet.
  std::string transcipher;

  Precision precision;
  /// As in Purpose.
  bool no_sharing = false;
  /// `secret` then has a draw for each piece of their key.
  std::optional<Parties> parties;
  /// In place of a search.
  std::optional<ParameterSpec> preset;
  std::string preset_name;

  std::size_t slots = 1;
  double security_bits = security::kRequiredBits;
  security::Model model;
  SecretDistribution secret;
  double sigma = 3.2;
  std::optional<std::size_t> cyclotomic_index;
  std::optional<std::size_t> ring_dimension;

  /// Where they are empty, the search chooses.
  std::string scheme;
  std::string multiplier;
  std::optional<ring::Reduction> reduction;
  std::size_t word_bits = 0;
  /// Even a way to compute that cannot be the fastest is wanted, for a report.
  bool wants_every_way = false;

  [[nodiscard]] std::size_t most_rows() const { return rows.value_or(kDefaultRows); }
  [[nodiscard]] std::size_t most_shards() const {
    return std::min(shards.value_or(kDefaultShards), most_rows());
  }
  [[nodiscard]] bool allows(const ring::RingShape& shape) const {
    return cyclotomic_index.value_or(shape.index) == shape.index &&
           ring_dimension.value_or(shape.dimension) == shape.dimension;
  }
};

/// Refuses a request that has `--transcipher`, for this reason.
[[noreturn]] inline void refuse_cipher(const std::string& reason) {
  throw Error(
      ExitCode::bad_input,
      "--transcipher: this cannot follow the cipher, which leaves bits modulo 2: " + reason,
      "leave out --transcipher and encrypt with public.key, or output each row and go on after decryption");
}

}  // namespace hetool::search
