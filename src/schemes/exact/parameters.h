#pragma once

#include <any>
#include <optional>
#include <string>
#include <string_view>

#include "params/parameters.h"
#include "schemes/exact/noise_model.h"

/// Between the parameters and columns that files hold, and what the schemes for integers make of them.
namespace hetool::exact {

[[nodiscard]] bool has_key(const CryptoParameters& crypto, std::string_view key);
[[nodiscard]] SchemeFacts check(const ParameterSpec& spec, const std::string& origin);
[[nodiscard]] inline const Context& context_of(const Parameters& parameters) {
  return std::any_cast<const Context&>(parameters.facts().context);
}

/// log2 of what noise is multiplied by where one ciphertext serves all plaintext primes. Headers include it.
[[nodiscard]] double sharing_bits(const Parameters& parameters);

[[nodiscard]] StoredColumn stored_column(const Context& context, const ColumnSpec& spec,
                                         const Encoding& encoding, const Estimate& estimate);
/// Nothing if the column does not hold ciphertexts of this context.
[[nodiscard]] std::optional<Estimate> estimate_of(const Context& context, const StoredColumn& column);

}  // namespace hetool::exact
