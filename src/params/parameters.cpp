#include "params/parameters.h"

#include <fmt/format.h>

#include "params/validation.h"
#include "ring/catalogue.h"
#include "ring/samplers.h"
#include "rns/primes.h"
#include "schemes/ckks/noise_model.h"
#include "security/estimate.h"
#include "security/modern/ntru.h"

namespace hetool {
namespace {

/// An integer is held whole if its fresh error leaves this much room for what follows.
constexpr double kWholeIntegerError = 0.125;

KeyLayout layout_of(const exact::Setting& setting) {
  KeyLayout keys{setting.chain(), setting.part_basis(setting.key_primes()),
                 setting.part_basis(setting.encryption_primes())};
  keys.parts = setting.parts(setting.top_level());
  if (setting.has_digits() || setting.word_bits() > 0) {
    keys.product_rows.assign(setting.product_rows(), keys.basis);
  } else if (setting.can_multiply()) {
    keys.product_rows = setting.runs(setting.row_ends());
  }
  for (const ring::Rotation& rotation : setting.rotations()) keys.rotations.push_back(rotation.exponent);
  keys.rotation_basis = setting.basis(setting.rotation_primes());
  keys.rotation_rows = setting.runs(setting.rotation_row_ends());
  return keys;
}

KeyLayout layout_of(const ckks::Setting& setting) {
  const ckks::Constants& constants = setting.constants();
  return {constants.chain,
          constants.chain.followed_by(constants.special),
          constants.chain.followed_by(constants.special.prefix(1)),
          setting.rows(constants.multiplies ? setting.top_level() : 0),
          setting.rotations(),
          setting.basis(constants.rotation_primes).followed_by(constants.special),
          setting.rows(constants.rotation_primes)};
}

}  // namespace

Parameters::Parameters(ParameterSpec spec, const std::string& origin)
    : spec_(std::move(spec)),
      setting_(validated_setting(spec_, origin)),
      keys_(std::visit([](const auto& setting) { return layout_of(setting); }, setting_)) {}

const ring::RingShape& Parameters::shape() const {
  return is_real() ? real_setting().constants().shape : setting().shape();
}

std::size_t Parameters::slots() const {
  return is_real() ? real_setting().slots() : ring::slot_count(shape(), spec_.plain_moduli[0]);
}

const kernels::Backend& Parameters::backend(const kernels::Backend& preferred) const {
  const bool is_wide = std::ranges::any_of(key_basis(), &rns::Modulus::is_wide);
  return *(is_wide ? &kernels::wide_backend(preferred) : &preferred);
}

double Parameters::security_bits() const {
  const double bits = security::security_bits(problem());
  if (!is_ntru()) return bits;
  return std::min(
      bits,
      std::floor(10 * security::ntru_dense_sublattice_attack(problem(), security::Model{}.cost).bits) / 10);
}

mpz_class Parameters::capacity() const {
  return is_bit_sliced() ? 2 : rns::odd_basis(spec_.plain_moduli).product();
}

Encoding Parameters::encoding_for(const ColumnSpec& column, bool needs_bits) const {
  const auto is_column = [&column](const std::string& name) { return names_match(name, column.name); };
  if (column.type.is_real() && !is_real())
    throw Error(
        ExitCode::bad_input,
        fmt::format("column \"{}\" holds real numbers, but these keys are for integers", column.name),
        "make parameters for its program with hetool paramgen --circuit, or with --depth L --scheme ckks");
  if (is_bit_sliced()) return {};
  if (is_real() && column.type.words.size() > 2) return {Form::indicators};
  if (is_real() && column.type.is_integer()) {
    const double noise = ckks::NoiseModel(real_setting()).fresh_from_public_key();
    needs_bits = needs_bits || Range::of(column.type).size() * mpq_class(noise / 2 / kWholeIntegerError) >
                                   real_setting().usual_scale();
  }
  return Encoding::usual(column.type, needs_bits || std::ranges::any_of(spec_.bit_columns, is_column));
}

std::optional<std::string> overflow_of(const Range& range, const mpz_class& capacity) {
  if (range.size() <= capacity) return std::nullopt;
  return fmt::format("may be anything from {} to {}, but the plaintext modulus tells only {} values apart",
                     range.lowest.get_str(), range.highest.get_str(), capacity.get_str());
}

std::optional<std::string> problem_with_plain_modulus(Word modulus) {
  if (modulus >> kernels::kMaxPrimeBits != 0)
    return fmt::format("expected a prime below 2^{}, found {}", kernels::kMaxPrimeBits, modulus);
  if (!rns::is_prime(modulus)) return fmt::format("{} is not prime", modulus);
  return std::nullopt;
}

std::optional<std::string> problem_with_sigma(double sigma) {
  if (sigma >= 1 && sigma <= ring::kMaxSigma) return std::nullopt;
  return fmt::format("expected 1 to {}, found {}", ring::kMaxSigma, sigma);
}

std::string describe_rings(Word plain_modulus) {
  std::string text;
  for (const ring::RingShape& shape : ring::rings_for(plain_modulus))
    text += fmt::format("{}{} ({})", text.empty() ? "" : ", ", shape.index, shape.dimension);
  return fmt::format("for {} the cyclotomic indices (and ring dimensions) are {}",
                     plain_modulus == 2 ? "the plaintext modulus 2" : "reals or an odd plaintext modulus",
                     text);
}

}  // namespace hetool
