#include "params/parameters.h"

#include <fmt/format.h>

#include <cmath>

#include "ring/catalogue.h"
#include "security/estimate.h"
#include "security/modern/ntru.h"

namespace hetool {
inline namespace params {

const kernels::Backend& Parameters::backend(const kernels::Backend& preferred) const {
  const bool is_wide = std::ranges::any_of(key_basis(), &rns::Modulus::is_wide);
  return *(is_wide ? &kernels::wide_backend(preferred) : &preferred);
}

std::unique_ptr<ring::Ring> Parameters::make_ring(const kernels::Backend& preferred) const {
  return ring::make_ring(shape(), backend(preferred));
}

std::vector<KeyPurpose> Parameters::key_purposes() const {
  using Kind = KeyPurpose::Kind;
  std::vector<KeyPurpose> purposes;
  // The masks of a product are encryptions of zero, and a flooded result gets one too.
  if (!keys().product_rows.empty() || purpose().has_headroom) purposes.push_back({Kind::encryption});
  if (!keys().product_rows.empty()) purposes.push_back({Kind::products});
  for (const std::size_t exponent : keys().rotations) purposes.push_back(KeyPurpose::rotation(exponent));
  if (!spec_->keys.transcipher.empty()) purposes.push_back({Kind::uploads});
  for (const std::size_t exponent : keys().moves) purposes.push_back({Kind::move, exponent});
  return purposes;
}

double Parameters::security_bits() const {
  const double bits = security::security_bits(problem());
  if (!facts_->is_ntru) return bits;
  return std::min(
      bits,
      std::floor(10 * security::ntru_dense_sublattice_attack(problem(), security::Model{}.cost).bits) / 10);
}

Encoding Parameters::encoding_for(const ColumnSpec& column, bool needs_bits) const {
  if (column.type.is_real() && !plaintexts().holds_reals)
    throw Error(
        ExitCode::bad_input,
        fmt::format("column \"{}\" holds real numbers, but these keys are for integers", column.name),
        "make parameters for its program with hetool paramgen --circuit, or with --depth L --scheme ckks");
  return {fresh_form(column.type, needs_bits || schema().wants_bits(column.name), plaintexts())};
}

StoredColumn Parameters::fresh_column(const ColumnSpec& spec, const Encoding& encoding,
                                      bool from_secret_key) const {
  StoredColumn column = facts_->fresh_column(*this, spec, encoding, from_secret_key);
  column.seeded = from_secret_key && column.parts > 1;
  return column;
}

}  // namespace params
}  // namespace hetool
