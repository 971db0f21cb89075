#include "drivers/exact/search/digit_search.h"

#include <algorithm>
#include <cmath>

#include "drivers/exact/search/assessment.h"
#include "rns/primes.h"
#include "schemes/exact/noise_model.h"

namespace hetool::exact {
namespace {

constexpr std::size_t kMostDigitPrimes = 4;
/// Leaves room to look for primes upwards.
constexpr double kWidestBits = kernels::kMaxPrimeBits - 0.05;

/// Grows Q until the result decrypts. All its primes have one size.
search::Trial fit(const SearchSpace& space, search::Trial trial, double bits, std::size_t primes,
                  double least_digit_bits) {
  ParameterSpec spec = space.spec_for(trial);
  const auto count = static_cast<double>(primes);
  for (;;) {
    const double digits = std::ceil(bits / (count * kWidestBits));
    const double prime_bits = std::max(bits / digits, least_digit_bits) / count;
    trial.needed_bits = digits * count * prime_bits;
    trial.verdict = digits * count > kMaxKeyPrimes ? search::Trial::Verdict::too_many_primes
                                                   : search::Trial::Verdict::insecure;
    if (digits * count > kMaxKeyPrimes) return trial;

    rns::Basis taken = rns::odd_basis(trial.plain_moduli);
    spec.crypto.moduli.clear();
    while (spec.crypto.moduli.size() < primes) {
      const rns::Modulus prime =
          rns::prime_from(static_cast<Word>(std::exp2(prime_bits)), trial.shape.prime_step, taken).value();
      spec.crypto.moduli.push_back(prime.value);
      taken = taken.followed_by(rns::Basis({prime}));
    }
    spec.crypto.digits = static_cast<std::size_t>(digits);
    trial.needed_bits = digits * rns::odd_basis(spec.crypto.moduli).log2();
    if (trial.needed_bits > trial.limit_bits) return trial;

    search::Choice choice = assess(space, spec);
    if (choice.surplus_bits >= 0) {
      trial.verdict = search::Trial::Verdict::works;
      trial.choice = std::move(choice);
      return trial;
    }
    bits = trial.needed_bits + std::min(1 - choice.surplus_bits, kWidestBits);
  }
}

}  // namespace

std::vector<search::Trial> search_digits(const SearchSpace& space, const search::Trial& blank,
                                         double least_bits) {
  const CryptoParameters purpose = space.spec_for(blank).crypto;
  const double least_digit_bits = exact::least_digit_bits({.shape = blank.shape,
                                                           .plain_moduli = blank.plain_moduli,
                                                           .secret = purpose.secret,
                                                           .sigma = purpose.sigma});
  std::vector<search::Trial> trials;
  for (auto primes = static_cast<std::size_t>(std::ceil(least_digit_bits / kWidestBits));
       primes <= kMostDigitPrimes; ++primes)
    trials.push_back(fit(space, blank, least_bits, primes, least_digit_bits));
  return trials;
}

}  // namespace hetool::exact
