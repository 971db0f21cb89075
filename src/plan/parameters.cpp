#include "plan/parameters.h"

#include <fmt/format.h>

#include <set>

#include "ring/catalogue.h"
#include "ring/samplers.h"
#include "rns/primes.h"
#include "schemes/bfv/noise_model.h"

namespace hetool {
namespace {

class Validator {
 public:
  Validator(const ParameterSpec& spec, const std::string& origin) : spec_(spec), origin_(origin) {}

  [[nodiscard]] bfv::Constants checked_constants() && {
    if (spec_.scheme != "bfv") refuse("scheme", fmt::format(R"(expected "bfv", found "{}")", spec_.scheme));
    if (const auto problem = problem_with_sigma(spec_.sigma)) refuse("sigma", *problem);
    const ring::RingShape& shape = checked_ring();
    if (spec_.secret.weight > max_secret_weight(shape.dimension))
      refuse("secret", fmt::format("expected a weight of at most {}, found {}",
                                   max_secret_weight(shape.dimension), spec_.secret.weight));

    const std::size_t count = spec_.moduli.size() + spec_.special_moduli.size();
    if (spec_.moduli.empty()) refuse("moduli", "expected at least one prime");
    if (count > kMaxKeyPrimes)
      refuse("moduli",
             fmt::format("expected at most {} primes with the special ones, found {}", kMaxKeyPrimes, count));
    if (spec_.key_row_primes < 1 || spec_.key_row_primes > kMaxKeyPrimes)
      refuse("key_row_primes",
             fmt::format("expected 1 to {}, found {}", kMaxKeyPrimes, spec_.key_row_primes));
    if (spec_.rotation_primes == 1 || spec_.rotation_primes > count)
      refuse("rotation_primes", fmt::format("expected 0, or from 2 to the {} primes that there are, found {}",
                                            count, spec_.rotation_primes));
    if (!std::has_single_bit(spec_.rotation_radix) || spec_.rotation_radix < 2 ||
        spec_.rotation_radix > kMaxRotationRadix)
      refuse("rotation_radix", fmt::format("expected a power of two from 2 to {}, found {}",
                                           kMaxRotationRadix, spec_.rotation_radix));

    bfv::Constants constants{shape,
                             spec_.plain_moduli,
                             checked_basis("moduli", spec_.moduli, shape.prime_step),
                             checked_basis("special_moduli", spec_.special_moduli, shape.prime_step),
                             spec_.key_row_primes,
                             spec_.secret,
                             spec_.sigma,
                             spec_.depth > 0,
                             spec_.rotation_primes,
                             spec_.rotation_radix};
    check_depth(constants);
    return constants;
  }

 private:
  [[noreturn]] void refuse(std::string_view key, const std::string& problem,
                           const std::string& hint = "hetool paramgen writes valid parameters") const {
    throw Error(ExitCode::bad_input, fmt::format("{}: \"{}\": {}", origin_, key, problem), hint);
  }

  void check_new(std::string_view key, Word prime) {
    if (!seen_.insert(prime).second) refuse(key, fmt::format("{} appears twice among the moduli", prime));
  }

  const ring::RingShape& checked_ring() {
    const std::vector<Word>& moduli = spec_.plain_moduli;
    if (moduli.empty() || moduli.size() > kMaxPlainModuli)
      refuse("plain_moduli",
             fmt::format("expected 1 to {} primes, found {}", kMaxPlainModuli, moduli.size()));
    for (const Word modulus : moduli) {
      if (const auto problem = problem_with_plain_modulus(modulus)) refuse("plain_moduli", *problem);
      if (modulus == 2 && moduli.size() > 1) refuse("plain_moduli", "expected 2 alone, or only odd primes");
      check_new("plain_moduli", modulus);
    }
    const ring::RingShape* shape = ring::find_ring(spec_.cyclotomic_index, moduli[0]);
    if (shape == nullptr)
      refuse("cyclotomic_index",
             fmt::format("found {}, but {}", spec_.cyclotomic_index, describe_rings(moduli[0])));
    for (const Word modulus : moduli)
      if (ring::slot_count(*shape, modulus) != ring::slot_count(*shape, moduli[0]))
        refuse("plain_moduli", fmt::format("{} and {} give different numbers of slots", moduli[0], modulus));
    return *shape;
  }

  rns::Basis checked_basis(std::string_view key, const std::vector<Word>& primes, Word step) {
    for (const Word prime : primes) {
      if (!rns::is_prime(prime)) refuse(key, fmt::format("{} is not prime", prime));
      if (prime >> kernels::kMaxPrimeBits != 0 || prime >> (kernels::kMinPrimeBits - 1) == 0)
        refuse(key, fmt::format("expected primes of {} to {} bits, found {}", kernels::kMinPrimeBits,
                                kernels::kMaxPrimeBits, prime));
      if (prime % step != 1)
        refuse(key, fmt::format("{} is not 1 modulo {}, as this ring needs", prime, step));
      check_new(key, prime);
    }
    return rns::odd_basis(primes);
  }

  /// Only what is out of reach for certain: `eval` judges each circuit by itself.
  void check_depth(const bfv::Constants& constants) const {
    if (spec_.depth > 0 && constants.special.empty())
      refuse("depth", fmt::format("found {}, but products need a prime in \"special_moduli\"", spec_.depth));
    const auto most = static_cast<std::size_t>(constants.chain.log2() / bfv::least_product_bits(constants));
    if (spec_.depth > most)
      refuse("depth",
             fmt::format("found {}, but {:.0f} bits of moduli cannot reach more than {}", spec_.depth,
                         constants.chain.log2(), most),
             "hetool paramgen --depth L finds the moduli for a depth");
  }

  const ParameterSpec& spec_;
  const std::string& origin_;
  std::set<Word> seen_;
};

}  // namespace

Parameters::Parameters(ParameterSpec spec, const std::string& origin)
    : spec_(std::move(spec)),
      setting_(Validator(spec_, origin).checked_constants()),
      slots_(ring::slot_count(shape(), spec_.plain_moduli[0])) {}

mpz_class Parameters::capacity() const {
  return is_bit_sliced() ? 2 : rns::odd_basis(spec_.plain_moduli).product();
}

Encoding Parameters::encoding_for(const ColumnSpec& column, bool needs_bits) const {
  const auto is_column = [&column](const std::string& name) { return names_match(name, column.name); };
  if (is_bit_sliced()) return {};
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
                     plain_modulus == 2 ? "the plaintext modulus 2" : "an odd plaintext modulus", text);
}

}  // namespace hetool
