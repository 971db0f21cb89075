#include "schemes/ckks/parameters.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "params/rings.h"
#include "params/validation.h"
#include "ring/catalogue.h"
#include "schemes/ckks/noise_model.h"
#include "table/numbers/interval.h"

namespace hetool::ckks {
namespace {

/// Slots are held in fixed point and in MPFR.
constexpr std::size_t kLooseLimbs = 16;
/// An integer is held whole if its fresh error leaves this much room for what follows.
constexpr double kWholeIntegerError = 0.125;
constexpr std::size_t kEntriesPerWire = 3;
constexpr double kLargestDeviation = 1e31;

Context checked_context(const ParameterSpec& spec, Validator validator) {
  const CryptoParameters& crypto = spec.crypto;
  const KeySet& keys = spec.keys;
  if (!crypto.plain_moduli.empty()) validator.refuse("plain_moduli", "expected none for ckks");
  const ring::RingShape* shape = ring::find_ring(crypto.cyclotomic_index, 0);
  if (shape == nullptr)
    validator.refuse("cyclotomic_index",
                     fmt::format("found {}, but {}", crypto.cyclotomic_index, describe_rings(0)));
  validator.check_sizes(*shape);
  validator.check_within("level_primes", crypto.level_primes, 1, kMaxLevelPrimes);
  validator.check_within("depth", crypto.depth, 0, (crypto.moduli.size() - 1) / crypto.level_primes);
  validator.check_within("scale_bits", crypto.scale_bits, kernels::kMinPrimeBits, kMaxScaleBits);
  validator.check_within("rotation_primes", keys.rotation_primes, 0, crypto.moduli.size());
  validator.check_within("precision", spec.purpose.precision.bits.value_or(0), 0, kMaxPrecision);
  validator.check_within("function_bits", spec.purpose.function_bits, 0, kMaxScaleBits);
  if (const double error = spec.purpose.precision.last_digit_error; error != 0.5 && error != 1)
    validator.refuse("last_digit_error", fmt::format("expected 0.5 or 1, found {}", error));
  if (crypto.special_moduli.empty() && (keys.product_key || keys.rotation_primes > 0))
    validator.refuse("special_moduli", "expected a prime, which products and aggregates need");

  const Basis chain = validator.checked_basis("moduli", crypto.moduli, shape->prime_step);
  const Basis special = validator.checked_basis("special_moduli", crypto.special_moduli, shape->prime_step);
  const double base_bits = chain.prefix(chain.size() - crypto.depth * crypto.level_primes).log2();
  if (base_bits < crypto.scale_bits + 2)
    validator.refuse("scale_bits", fmt::format("found {}, but the last level has only {:.0f} bits",
                                               crypto.scale_bits, base_bits));
  return {spec, *shape, chain, special};
}

KeyLayout layout_of(const Context& context) {
  const Basis chain = context.basis(context.top_level());
  const KeySet& keys = context.keys();
  return {chain,
          chain.followed_by(context.special()),
          chain.followed_by(context.special().prefix(1)),
          context.rows(keys.product_key ? context.top_level() : 0),
          context.rotations(),
          context.basis(keys.rotation_primes).followed_by(context.special()),
          context.rows(keys.rotation_primes)};
}

StoredColumn fresh_column(const Parameters& parameters, const ColumnSpec& spec, const Encoding& encoding,
                          bool from_secret_key) {
  const Context& context = context_of(parameters);
  return stored_column(context, spec, encoding,
                       ColumnEstimate(encoding.wires(spec.type), fresh_estimate(context, from_secret_key)));
}

}  // namespace

bool has_key(const CryptoParameters& /*crypto*/, std::string_view key) {
  constexpr std::array<std::string_view, 6> kKeys{"scale_bits",  "level_primes",     "precision",
                                                  "for_sharing", "last_digit_error", "function_bits"};
  return std::ranges::count(kKeys, key) > 0;
}

Plaintexts any_plaintexts() {
  // Without bits, only indicators tell words apart. A wire's 0 is the centre of its range.
  return {
      .holds_reals = true, .most_indicated_words = kMaxEnumWords, .constant_padding = Padding::public_values};
}

SchemeFacts check(const ParameterSpec& spec, const std::string& origin) {
  const Context context = checked_context(spec, {spec, origin});
  Plaintexts plaintexts = any_plaintexts();
  plaintexts.most_whole_values =
      context.usual_scale() / mpq_class(NoiseModel(context).fresh_from_public_key() / 2 / kWholeIntegerError);
  return {.shape = context.shape(),
          .slots = context.slots(),
          .keys = layout_of(context),
          .plaintexts = plaintexts,
          .loose_limbs = kLooseLimbs,
          .context = context,
          .fresh_column = fresh_column};
}

Estimate fresh_estimate(const Context& context, bool from_secret_key) {
  const NoiseModel model(context);
  const double noise = from_secret_key ? model.fresh_from_secret_key() : model.fresh_from_public_key();
  return {
      context.top_level(), Real(context.usual_scale()), {.random = noise / context.usual_scale().get_d()}};
}

StoredColumn stored_column(const Context& context, const ColumnSpec& spec, const Encoding& encoding,
                           const ColumnEstimate& estimates) {
  StoredColumn stored{.spec = spec, .limbs = context.basis(estimates.at(0).level), .encoding = encoding};
  for (const auto& [level, scale, deviation] : estimates) {
    stored.scales.push_back(scale);
    stored.noise.insert(stored.noise.end(),
                        {deviation.random, deviation.systematic, deviation.approximation});
  }
  if (std::ranges::any_of(estimates, [](const Estimate& wire) { return wire.deviation.flood > 0; }))
    for (const Estimate& wire : estimates) stored.noise.push_back(wire.deviation.flood);
  return stored;
}

std::optional<ColumnEstimate> estimate_of(const Context& context, const StoredColumn& column) {
  const bool has_cells = column.encoding.form == Form::cells;
  const std::size_t wires = has_cells ? column.scales.size() : column.encoding.wires(column.spec.type);
  const bool is_flooded = column.noise.size() == (kEntriesPerWire + 1) * wires;
  const std::size_t level = column.limbs.size();
  const Interval scales{1, std::min(Real(column.limbs.product()), Real::scaled(1, kFractionBits - 1))};
  const bool is_sound =
      column.limbs == context.basis(level) && level >= context.base_level() && column.parts == 2 &&
      column.scales.size() == wires && (column.noise.size() == kEntriesPerWire * wires || is_flooded) &&
      wires > 0 && ((column.guard == 0 && !has_cells) || column.spec.type.is_real()) &&
      std::ranges::all_of(column.noise,
                          [](double entry) { return entry >= 0 && entry <= kLargestDeviation; }) &&
      std::ranges::all_of(column.scales, [&scales](const Real& scale) { return scales.holds(abs(scale)); });
  if (!is_sound) return std::nullopt;
  ColumnEstimate estimates;
  for (const Real& scale : column.scales) {
    const double* entry = &column.noise[kEntriesPerWire * estimates.size()];
    estimates.push_back({level,
                         scale,
                         {entry[0], entry[1], entry[2], 0,
                          is_flooded ? column.noise[kEntriesPerWire * wires + estimates.size()] : 0}});
  }
  return estimates;
}

}  // namespace hetool::ckks
