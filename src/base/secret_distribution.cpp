#include "base/secret_distribution.h"

#include <fmt/format.h>

#include "base/decimal.h"
#include "base/error.h"

namespace hetool {
namespace {

constexpr std::string_view kSparsePrefix = "sparse:";

}  // namespace

SecretDistribution SecretDistribution::parse(std::string_view text) {
  for (const Kind kind : {Kind::ternary, Kind::binary, Kind::gaussian})
    if (SecretDistribution{kind}.to_string() == text) return {kind};
  if (text.starts_with(kSparsePrefix))
    if (const Word weight = parse_decimal(text.substr(kSparsePrefix.size())).value_or(0); weight > 0)
      return {Kind::sparse, weight};
  throw Error(ExitCode::bad_input, fmt::format("\"{}\" is not a distribution of secrets", text),
              "they are ternary, binary, gaussian, and sparse:H with H nonzero coefficients");
}

std::string SecretDistribution::to_string() const {
  if (kind == Kind::ternary) return "ternary";
  if (kind == Kind::binary) return "binary";
  if (kind == Kind::gaussian) return "gaussian";
  return fmt::format("{}{}", kSparsePrefix, weight);
}

double SecretDistribution::variance(std::size_t dimension, double sigma) const {
  if (kind == Kind::ternary) return 2.0 / 3;
  if (kind == Kind::binary) return 0.25;
  if (kind == Kind::gaussian) return sigma * sigma;
  return static_cast<double>(weight) / static_cast<double>(dimension);
}

}  // namespace hetool
