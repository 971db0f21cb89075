#include "schemes/exact/parameters.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

#include "circuit/ciphers/transcipher.h"
#include "params/rings.h"
#include "params/validation.h"
#include "ring/catalogue.h"
#include "schemes/exact/methods.h"
#include "schemes/exact/moves.h"

namespace hetool::exact {
namespace {

constexpr std::size_t kLooseLimbs = 8;

ring::RingShape checked_ring(const CryptoParameters& crypto, Validator& validator) {
  const std::vector<Word>& moduli = crypto.plain_moduli;
  if (moduli.empty() || moduli.size() > kMaxPlainModuli)
    validator.refuse("plain_moduli",
                     fmt::format("expected 1 to {} primes, found {}", kMaxPlainModuli, moduli.size()));
  for (const Word modulus : moduli) {
    if (const auto problem = problem_with_plain_modulus(modulus)) validator.refuse("plain_moduli", *problem);
    if (modulus == 2 && moduli.size() > 1)
      validator.refuse("plain_moduli", "expected 2 alone, or only odd primes");
    validator.check_new("plain_moduli", modulus);
  }
  const std::size_t index = crypto.cyclotomic_index;
  const ring::Reduction reduction = crypto.reduction.value_or(
      std::has_single_bit(index) ? ring::Reduction::negacyclic : ring::Reduction::tensor);
  if (const auto problem = problem_with_index(index, reduction))
    validator.refuse("cyclotomic_index", *problem);
  const ring::RingShape shape = ring::shape_of(index, reduction);
  if (shape.is_split() && moduli[0] != 2) validator.refuse("plain_moduli", "expected 2, in a split ring");
  for (const Word modulus : moduli)
    if (ring::slot_count(shape, modulus) != ring::slot_count(shape, moduli[0]))
      validator.refuse("plain_moduli",
                       fmt::format("{} and {} give different numbers of slots", moduli[0], modulus));
  return shape;
}

void check_method(const CryptoParameters& crypto, const KeySet& keys, const ring::RingShape& shape,
                  bool has_headroom, const Validator& validator) {
  const Variant variant = variant_of(crypto);
  if (const auto problem = problem_with_method(variant, shape.reduction, keys.word_bits))
    validator.refuse(keys.word_bits > 0 ? "word_bits" : "reduction", *problem);
  if (const auto problem = problem_with_aggregates(variant, shape, crypto.plain_moduli[0]);
      problem && keys.rotation_primes > 0)
    validator.refuse("rotation_primes", "expected 0, since " + *problem);
  if (variant == Variant::yashe && crypto.plain_moduli.size() > 1)
    validator.refuse("plain_moduli", "expected one, since it is a part of yashe's secret");
  if (!keys.transcipher.empty() &&
      (transcipher::find_cipher(keys.transcipher) == nullptr || crypto.residue_modulus() != 2))
    validator.refuse("transcipher",
                     fmt::format("expected {}, and the plaintext modulus 2", transcipher::kCipherNames));
  const bool has_digits = variant == Variant::hpr;
  if ((has_digits || variant == Variant::yashe) && has_headroom)
    validator.refuse("headroom", "expected none for hpr or yashe");
  validator.check_within("digits", crypto.digits, 1, has_digits ? kMaxKeyPrimes / crypto.moduli.size() : 1);
  if (has_digits && (!crypto.special_moduli.empty() || keys.key_row_primes > 1))
    validator.refuse("multiplier", "hpr takes no special primes, and key rows of one prime");
}

void check_rotations(const CryptoParameters& crypto, const KeySet& keys, const Validator& validator) {
  const std::size_t count = crypto.moduli.size() + crypto.special_moduli.size();
  if (keys.rotation_primes == 1 || keys.rotation_primes > count)
    validator.refuse("rotation_primes",
                     fmt::format("expected 0, or from 2 to the {} primes that there are, found {}", count,
                                 keys.rotation_primes));
  if (!std::has_single_bit(keys.rotation_radix) || keys.rotation_radix < 2 ||
      keys.rotation_radix > kMaxRotationRadix)
    validator.refuse("rotation_radix", fmt::format("expected a power of two from 2 to {}, found {}",
                                                   kMaxRotationRadix, keys.rotation_radix));
}

void check_packing(const CryptoParameters& crypto, const KeySet& keys, const Validator& validator) {
  if (!std::has_single_bit(crypto.packed_bits) || crypto.packed_bits > kMaxPackedBits)
    validator.refuse("packed_bits", fmt::format("expected a power of two from 1 to {}, found {}",
                                                kMaxPackedBits, crypto.packed_bits));
  if (crypto.packed_bits > 1 && (keys.rotation_primes > 0 || !keys.transcipher.empty()))
    validator.refuse("packed_bits", "expected 1, with rotation_primes or transcipher");
  std::size_t last = 0;
  for (const std::size_t amount : keys.rotations)
    if (amount <= std::exchange(last, amount) || amount >= crypto.packed_bits ||
        crypto.special_moduli.empty())
      validator.refuse(
          "rotations",
          fmt::format("expected a special prime, and rising numbers between 0 and packed_bits, found {}",
                      amount));
}

/// Refuses only what is out of reach for certain: `eval` judges each circuit by itself.
void check_depth(const CryptoParameters& crypto, const Constants& constants, const Validator& validator) {
  if (constants.variant == Variant::hpr && constants.chain.log2() < least_digit_bits(constants))
    validator.refuse("moduli", fmt::format("a digit has {:.1f} bits, and decrypting from it takes {:.1f}",
                                           constants.chain.log2(), least_digit_bits(constants)));
  const double bits = static_cast<double>(crypto.digits) * constants.chain.log2();
  const auto most = static_cast<std::size_t>(bits / least_product_bits(constants));
  if (crypto.depth > most)
    validator.refuse("depth",
                     fmt::format("found {}, but {:.0f} bits of moduli cannot reach more than {}",
                                 crypto.depth, bits, most),
                     "hetool paramgen --depth L finds the moduli for a depth");
}

/// Keys for any query on a schema are large anyway, and their tables come in all lengths.
bool can_move(const Context& context, const ParameterSpec& spec) {
  return !spec.schema.sql.empty() && spec.purpose.circuits.empty() && context.shape().is_power_of_two() &&
         context.parts(context.top_level()) == 2 && !spec.crypto.special_moduli.empty() &&
         ring::slot_count(context.shape(), spec.crypto.plain_moduli[0]) == context.shape().dimension;
}

KeyLayout layout_of(const Context& context, const ParameterSpec& spec) {
  const KeySet& set = spec.keys;
  KeyLayout keys{context.chain(), context.part_basis(context.key_primes()),
                 context.part_basis(context.encryption_primes())};
  keys.parts = context.parts(context.top_level());
  if (context.has_digits() || context.word_bits() > 0)
    keys.product_rows.assign(context.product_rows(), keys.basis);
  else if (context.can_multiply())
    keys.product_rows = context.runs(context.row_ends());
  for (const ring::Rotation& rotation : context.rotations()) keys.rotations.push_back(rotation.exponent);
  for (const std::size_t amount : set.rotations) keys.rotations.push_back(context.word_rotation(amount));
  keys.rotation_basis =
      context.basis(set.rotations.empty() ? context.rotation_primes() : context.key_primes());
  keys.rotation_rows = set.rotations.empty() ? context.runs(context.rotation_row_ends())
                                             : context.word_rows(context.top_level());
  if (!can_move(context, spec)) return keys;
  for (const std::size_t distance : keyed_distances(context))
    keys.moves.push_back(moving_exponent(context, distance));
  keys.moves.push_back(swapping_exponent(context));
  keys.move_rows = context.runs(context.digit_ends(context.top_level(), move_method(context).digit_primes));
  return keys;
}

StoredColumn fresh_column(const Parameters& parameters, const ColumnSpec& spec, const Encoding& encoding,
                          bool from_secret_key) {
  const NoiseModel model(context_of(parameters));
  Estimate fresh = from_secret_key ? model.fresh_from_secret_key() : model.fresh_from_public_key();
  fresh.noise = fresh.noise.shifted(sharing_bits(parameters));
  return stored_column(model.context(), spec, encoding, fresh);
}

}  // namespace

double sharing_bits(const Parameters& parameters) {
  if (!parameters.plaintexts().shares_primes) return 0;
  // Each prime brings its own noise, and a reader multiplies by all primes but the one that it wants.
  const std::vector<Word>& primes = parameters.crypto().plain_moduli;
  return std::log2(primes.size()) + rns::odd_basis(primes).log2() - std::log2(std::ranges::min(primes));
}

bool has_key(const CryptoParameters& crypto, std::string_view key) {
  if (key == "digits" || key == "word_bits") return (key == "digits") == (variant_of(crypto) == Variant::hpr);
  if (key == "packed_bits" || key == "rotations") return crypto.reduction == ring::Reduction::split;
  constexpr std::array<std::string_view, 5> kKeys{"schema", "reduction", "rotation_radix", "bit_columns",
                                                  "transcipher"};
  return std::ranges::count(kKeys, key) > 0;
}

SchemeFacts check(const ParameterSpec& spec, const std::string& origin) {
  const CryptoParameters& crypto = spec.crypto;
  const KeySet& keys = spec.keys;
  Validator validator(spec, origin);
  const ring::RingShape shape = checked_ring(crypto, validator);
  validator.check_sizes(shape);
  check_method(crypto, keys, shape, spec.purpose.has_headroom, validator);
  check_rotations(crypto, keys, validator);
  check_packing(crypto, keys, validator);
  const Word step = key_prime_step(variant_of(crypto), shape);
  // The tensor transform has no kernels for wide primes.
  const int most_bits = shape.has_normal_basis() ? kernels::kMaxPrimeBits : kernels::kMaxWidePrimeBits;
  const Constants constants{shape,
                            crypto.plain_moduli,
                            validator.checked_basis("moduli", crypto.moduli, step, most_bits),
                            validator.checked_basis("special_moduli", crypto.special_moduli, step, most_bits),
                            keys.key_row_primes,
                            crypto.secret,
                            crypto.sigma,
                            keys.product_key,
                            keys.rotation_primes,
                            keys.rotation_radix,
                            variant_of(crypto),
                            keys.word_bits,
                            crypto.digits,
                            crypto.packed_bits,
                            !spec.schema.sql.empty()};
  check_depth(crypto, constants, validator);

  const Context context(constants);
  const bool is_bit_sliced = crypto.residue_modulus() == 2;
  return {.shape = shape,
          .slots = ring::slot_count(shape, crypto.plain_moduli[0]) / crypto.packed_bits,
          .keys = layout_of(context, spec),
          .plaintexts = {.is_bit_sliced = is_bit_sliced,
                         .packs_words = crypto.packed_bits > 1,
                         .capacity = is_bit_sliced ? 2 : rns::odd_basis(crypto.plain_moduli).product(),
                         .shares_primes = !spec.schema.sql.empty() && crypto.plain_moduli.size() > 1 &&
                                          !context.has_digits()},
          .loose_limbs = kLooseLimbs,
          .context = context,
          .fresh_column = fresh_column};
}

StoredColumn stored_column(const Context& context, const ColumnSpec& spec, const Encoding& encoding,
                           const Estimate& estimate) {
  std::vector<double> noise = estimate.noise.to_logarithms();
  if (estimate.flood_margin_bits > 0) noise.push_back(estimate.flood_margin_bits);
  return {.spec = spec,
          .limbs = context.part_basis(estimate.level),
          .parts = static_cast<std::uint8_t>(context.parts(estimate.level)),
          .noise = std::move(noise),
          .encoding = encoding};
}

std::optional<Estimate> estimate_of(const Context& context, const StoredColumn& column) {
  const std::size_t level = context.level_of(column.limbs, column.parts);
  std::vector<double> entries = column.noise;
  const double margin = entries.size() % 2 == 1 ? entries.back() : 0;
  entries.resize(entries.size() / 2 * 2);
  const std::optional<Noise> noise = Noise::from_logarithms(entries);
  const bool has_sound_margin = margin >= 0 && margin <= kMostFloodMarginBits;
  if (!noise || !has_sound_margin || column.limbs != context.part_basis(level) ||
      column.parts != context.parts(level) || !column.scales.empty() || column.guard != 0)
    return std::nullopt;
  return Estimate{level, *noise, margin};
}

}  // namespace hetool::exact
