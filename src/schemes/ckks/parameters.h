#pragma once

#include <any>
#include <optional>
#include <string>
#include <string_view>

#include "params/parameters.h"
#include "schemes/ckks/context.h"
#include "schemes/ckks/estimate.h"

/// Between the parameters and columns that files hold, and what CKKS makes of them.
namespace hetool::ckks {

constexpr std::string_view kName = "ckks";

[[nodiscard]] bool has_key(const CryptoParameters& crypto, std::string_view key);
[[nodiscard]] SchemeFacts check(const ParameterSpec& spec, const std::string& origin);
[[nodiscard]] inline const Context& context_of(const Parameters& parameters) {
  return std::any_cast<const Context&>(parameters.facts().context);
}
/// What the wires hold, whatever the scale is.
[[nodiscard]] Plaintexts any_plaintexts();

[[nodiscard]] Estimate fresh_estimate(const Context& context, bool from_secret_key);
[[nodiscard]] StoredColumn stored_column(const Context& context, const ColumnSpec& spec,
                                         const Encoding& encoding, const ColumnEstimate& estimates);
/// Nothing if the column does not hold ciphertexts of this context.
[[nodiscard]] std::optional<ColumnEstimate> estimate_of(const Context& context, const StoredColumn& column);

}  // namespace hetool::ckks
