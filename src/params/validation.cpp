#include "params/validation.h"

#include <fmt/format.h>

#include <set>

#include "circuit/ciphers/transcipher.h"
#include "params/rings.h"
#include "ring/catalogue.h"
#include "rns/primes.h"
#include "schemes/exact/noise_model.h"

namespace hetool {
namespace {

class Validator {
 public:
  Validator(const ParameterSpec& spec, const std::string& origin) : spec_(spec), origin_(origin) {}

  [[nodiscard]] ckks::Constants real_constants(const RealSpec& reals) && {
    if (!spec_.plain_moduli.empty()) refuse("plain_moduli", "expected none for ckks");
    const ring::RingShape& shape = checked_real_ring();
    check_shared(shape);
    check_within("level_primes", reals.level_primes, 1, ckks::kMaxLevelPrimes);
    check_within("depth", spec_.depth, 0, (spec_.moduli.size() - 1) / reals.level_primes);
    check_within("scale_bits", reals.scale_bits, kernels::kMinPrimeBits, ckks::kMaxScaleBits);
    check_within("rotation_primes", spec_.rotation_primes, 0, spec_.moduli.size());
    check_within("precision", reals.precision.bits.value_or(0), 0, kMaxPrecision);
    check_within("function_bits", reals.function_bits, 0, ckks::kMaxScaleBits);
    if (spec_.special_moduli.empty() && (reals.product_key || spec_.rotation_primes > 0))
      refuse("special_moduli", "expected a prime, which products and aggregates need");
    ckks::Constants constants{shape,
                              checked_basis("moduli", spec_.moduli, shape.prime_step),
                              checked_basis("special_moduli", spec_.special_moduli, shape.prime_step),
                              spec_.depth,
                              reals.level_primes,
                              reals.scale_bits,
                              spec_.key_row_primes,
                              spec_.secret,
                              spec_.sigma,
                              reals.product_key,
                              spec_.rotation_primes};
    const double base_bits =
        constants.chain.prefix(spec_.moduli.size() - spec_.depth * reals.level_primes).log2();
    if (base_bits < reals.scale_bits + 2)
      refuse("scale_bits",
             fmt::format("found {}, but the last level has only {:.0f} bits", reals.scale_bits, base_bits));
    return constants;
  }

  [[nodiscard]] exact::Constants integer_constants() && {
    const ring::RingShape shape = checked_ring();
    check_shared(shape);
    check_method(shape);
    const Word step = key_prime_step(spec_.variant, shape);
    const std::size_t count = spec_.moduli.size() + spec_.special_moduli.size();
    if (spec_.rotation_primes == 1 || spec_.rotation_primes > count)
      refuse("rotation_primes", fmt::format("expected 0, or from 2 to the {} primes that there are, found {}",
                                            count, spec_.rotation_primes));
    if (!std::has_single_bit(spec_.rotation_radix) || spec_.rotation_radix < 2 ||
        spec_.rotation_radix > kMaxRotationRadix)
      refuse("rotation_radix", fmt::format("expected a power of two from 2 to {}, found {}",
                                           kMaxRotationRadix, spec_.rotation_radix));

    exact::Constants constants{shape,
                               spec_.plain_moduli,
                               checked_basis("moduli", spec_.moduli, step),
                               checked_basis("special_moduli", spec_.special_moduli, step),
                               spec_.key_row_primes,
                               spec_.secret,
                               spec_.sigma,
                               spec_.depth > 0,
                               spec_.rotation_primes,
                               spec_.rotation_radix,
                               spec_.variant,
                               spec_.word_bits,
                               spec_.digits};
    if (spec_.variant == exact::Variant::hpr && constants.chain.log2() < exact::least_digit_bits(constants))
      refuse("moduli", fmt::format("a digit has {:.1f} bits, and decrypting from it takes {:.1f}",
                                   constants.chain.log2(), exact::least_digit_bits(constants)));
    check_depth(constants);
    return constants;
  }

 private:
  [[noreturn]] void refuse(std::string_view key, const std::string& problem,
                           const std::string& hint = "hetool paramgen writes valid parameters") const {
    throw Error(ExitCode::bad_input, fmt::format("{}: \"{}\": {}", origin_, key, problem), hint);
  }

  void check_within(std::string_view key, std::size_t value, std::size_t least, std::size_t most) const {
    if (value < least || value > most)
      refuse(key, fmt::format("expected {} to {}, found {}", least, most, value));
  }

  void check_shared(const ring::RingShape& shape) const {
    if (const auto problem = problem_with_sigma(spec_.sigma)) refuse("sigma", *problem);
    if (spec_.secret.weight > max_secret_weight(shape.dimension))
      refuse("secret", fmt::format("expected a weight of at most {}, found {}",
                                   max_secret_weight(shape.dimension), spec_.secret.weight));

    const std::size_t count = spec_.moduli.size() + spec_.special_moduli.size();
    if (spec_.moduli.empty()) refuse("moduli", "expected at least one prime");
    if (count > kMaxKeyPrimes)
      refuse("moduli",
             fmt::format("expected at most {} primes with the special ones, found {}", kMaxKeyPrimes, count));
    check_within("key_row_primes", spec_.key_row_primes, 1, kMaxKeyPrimes);
  }

  [[nodiscard]] const ring::RingShape& checked_real_ring() const {
    const ring::RingShape* shape = ring::find_ring(spec_.cyclotomic_index, 0);
    if (shape == nullptr)
      refuse("cyclotomic_index", fmt::format("found {}, but {}", spec_.cyclotomic_index, describe_rings(0)));
    return *shape;
  }

  void check_new(std::string_view key, Word prime) {
    if (!seen_.insert(prime).second) refuse(key, fmt::format("{} appears twice among the moduli", prime));
  }

  void check_method(const ring::RingShape& shape) const {
    if (const auto problem = problem_with_method(spec_.variant, shape.reduction, spec_.word_bits))
      refuse(spec_.word_bits > 0 ? "word_bits" : "reduction", *problem);
    if (const auto problem = problem_with_aggregates(spec_.variant, shape, spec_.plain_moduli[0]);
        problem && spec_.rotation_primes > 0)
      refuse("rotation_primes", "expected 0, since " + *problem);
    if (spec_.variant == exact::Variant::yashe && spec_.plain_moduli.size() > 1)
      refuse("plain_moduli", "expected one, since it is a part of yashe's secret");
    if (!spec_.transcipher.empty() &&
        (transcipher::find_cipher(spec_.transcipher) == nullptr || spec_.residue_modulus() != 2))
      refuse("transcipher",
             fmt::format("expected {}, and the plaintext modulus 2", transcipher::kCipherNames));
    const bool has_digits = spec_.variant == exact::Variant::hpr;
    check_within("digits", spec_.digits, 1, has_digits ? kMaxKeyPrimes / spec_.moduli.size() : 1);
    if (has_digits && (!spec_.special_moduli.empty() || spec_.key_row_primes > 1))
      refuse("multiplier", "hpr takes no special primes, and key rows of one prime");
  }

  ring::RingShape checked_ring() {
    const std::vector<Word>& moduli = spec_.plain_moduli;
    if (moduli.empty() || moduli.size() > kMaxPlainModuli)
      refuse("plain_moduli",
             fmt::format("expected 1 to {} primes, found {}", kMaxPlainModuli, moduli.size()));
    for (const Word modulus : moduli) {
      if (const auto problem = problem_with_plain_modulus(modulus)) refuse("plain_moduli", *problem);
      if (modulus == 2 && moduli.size() > 1) refuse("plain_moduli", "expected 2 alone, or only odd primes");
      check_new("plain_moduli", modulus);
    }
    const std::size_t index = spec_.cyclotomic_index;
    const ring::Reduction reduction = spec_.padded.value_or(
        std::has_single_bit(index) ? ring::Reduction::negacyclic : ring::Reduction::tensor);
    if (const auto problem = problem_with_index(index, reduction)) refuse("cyclotomic_index", *problem);
    const ring::RingShape shape = ring::shape_of(index, reduction);
    // The tensor transform has no kernels for wider ones.
    if (reduction == ring::Reduction::tensor) most_bits_ = kernels::kMaxPrimeBits;
    for (const Word modulus : moduli)
      if (ring::slot_count(shape, modulus) != ring::slot_count(shape, moduli[0]))
        refuse("plain_moduli", fmt::format("{} and {} give different numbers of slots", moduli[0], modulus));
    return shape;
  }

  rns::Basis checked_basis(std::string_view key, const std::vector<Word>& primes, Word step) {
    for (const Word prime : primes) {
      if (!rns::is_prime(prime)) refuse(key, fmt::format("{} is not prime", prime));
      if (prime >> most_bits_ != 0 || prime >> (kernels::kMinPrimeBits - 1) == 0)
        refuse(key, fmt::format("expected primes of {} to {} bits for this ring, found {}",
                                kernels::kMinPrimeBits, most_bits_, prime));
      if (prime % step != 1)
        refuse(key, fmt::format("{} is not 1 modulo {}, as this ring needs", prime, step));
      check_new(key, prime);
    }
    return rns::odd_basis(primes);
  }

  /// Only what is out of reach for certain: `eval` judges each circuit by itself.
  void check_depth(const exact::Constants& constants) const {
    const double bits = static_cast<double>(spec_.digits) * constants.chain.log2();
    const auto most = static_cast<std::size_t>(bits / exact::least_product_bits(constants));
    if (spec_.depth > most)
      refuse("depth",
             fmt::format("found {}, but {:.0f} bits of moduli cannot reach more than {}", spec_.depth, bits,
                         most),
             "hetool paramgen --depth L finds the moduli for a depth");
  }

  const ParameterSpec& spec_;
  const std::string& origin_;
  std::set<Word> seen_;
  int most_bits_ = kernels::kMaxWidePrimeBits;
};

}  // namespace

std::variant<exact::Setting, ckks::Setting> validated_setting(const ParameterSpec& spec,
                                                              const std::string& origin) {
  if (spec.reals) return ckks::Setting(Validator(spec, origin).real_constants(*spec.reals));
  return exact::Setting(Validator(spec, origin).integer_constants());
}

}  // namespace hetool
