#include "drivers/exact/search/digit_search.h"

#include <cmath>

#include "drivers/exact/search/assessment.h"
#include "rns/primes.h"

namespace hetool::plan {
namespace {

constexpr std::size_t kMostDigitPrimes = 4;
/// Leaves room to look for primes upwards.
constexpr double kWidestBits = kernels::kMaxPrimeBits - 0.05;

/// Grows Q until the result decrypts. All its primes have one size.
Trial fit(const Workload& workload, Trial trial, double bits, std::size_t primes, double least_digit_bits) {
  ParameterSpec spec = workload.purpose(trial);
  const auto count = static_cast<double>(primes);
  for (;;) {
    const double digits = std::ceil(bits / (count * kWidestBits));
    const double prime_bits = std::max(bits / digits, least_digit_bits) / count;
    trial.needed_bits = digits * count * prime_bits;
    trial.verdict =
        digits * count > kMaxKeyPrimes ? Trial::Verdict::too_many_primes : Trial::Verdict::insecure;
    if (digits * count > kMaxKeyPrimes) return trial;

    rns::Basis taken = rns::odd_basis(trial.plain_moduli);
    spec.moduli.clear();
    while (spec.moduli.size() < primes) {
      const rns::Modulus prime =
          rns::prime_from(static_cast<Word>(std::exp2(prime_bits)), trial.shape.prime_step, taken).value();
      spec.moduli.push_back(prime.value);
      taken = taken.followed_by(rns::Basis({prime}));
    }
    spec.digits = static_cast<std::size_t>(digits);
    trial.needed_bits = digits * rns::odd_basis(spec.moduli).log2();
    if (trial.needed_bits > trial.limit_bits) return trial;

    Choice choice = assess(workload, spec);
    if (choice.surplus_bits >= 0) {
      trial.verdict = Trial::Verdict::works;
      trial.choice = std::move(choice);
      return trial;
    }
    bits = trial.needed_bits + std::min(1 - choice.surplus_bits, kWidestBits);
  }
}

}  // namespace

std::vector<Trial> search_digits(const Workload& workload, const Trial& blank, double least_bits) {
  const ParameterSpec purpose = workload.purpose(blank);
  const double least_digit_bits = exact::least_digit_bits({.shape = blank.shape,
                                                           .plain_moduli = blank.plain_moduli,
                                                           .secret = purpose.secret,
                                                           .sigma = purpose.sigma});
  std::vector<Trial> trials;
  for (auto primes = static_cast<std::size_t>(std::ceil(least_digit_bits / kWidestBits));
       primes <= kMostDigitPrimes; ++primes)
    trials.push_back(fit(workload, blank, least_bits, primes, least_digit_bits));
  return trials;
}

}  // namespace hetool::plan
