#include "rns/primes.h"

#include <algorithm>

#include "base/error.h"

namespace hetool::rns {

// Below 2^64, GMP's Baillie-PSW test makes no mistake.
bool is_prime(Word candidate) { return mpz_probab_prime_p(mpz_class(candidate).get_mpz_t(), 24) != 0; }

std::optional<Word> least_prime_from(Word limit, Word step) {
  limit = std::clamp<Word>(limit, 2, Word{1} << kernels::kMaxPrimeBits);
  for (Word candidate = divide_rounding_up(limit - 1, step) * step + 1;
       candidate >> kernels::kMaxPrimeBits == 0; candidate += step)
    if (is_prime(candidate)) return candidate;
  return std::nullopt;
}

std::optional<Modulus> prime_below(Word limit, Word step, const Basis& taken, int most_bits) {
  limit = std::min(limit, Word{1} << most_bits);
  for (Word multiple = (limit - 2) / step; multiple * step >= Word{1} << (kernels::kMinPrimeBits - 1);
       --multiple) {
    const Word candidate = multiple * step + 1;
    if (is_prime(candidate) && !taken.contains(Modulus(candidate))) return Modulus(candidate);
  }
  return std::nullopt;
}

std::optional<Modulus> prime_from(Word limit, Word step, const Basis& taken) {
  std::optional<Word> prime =
      least_prime_from(std::max(limit, Word{1} << (kernels::kMinPrimeBits - 1)), step);
  while (prime && taken.contains(Modulus(*prime))) prime = least_prime_from(*prime + 1, step);
  if (!prime) return std::nullopt;
  return Modulus(*prime);
}

Basis largest_primes(std::size_t count, Word step, const Basis& taken, int most_bits) {
  std::vector<Modulus> primes;
  while (primes.size() < count) {
    const std::optional<Modulus> next =
        prime_below(primes.empty() ? ~Word{0} : primes.back().value, step, taken, most_bits);
    if (!next) throw std::logic_error("the ring has enough primes");
    primes.push_back(*next);
  }
  return Basis(primes);
}

std::vector<Word> primes_near(Word target, Word step, std::size_t count, Word reach, int most_bits) {
  std::vector<Word> primes;
  // Multiples of the step, on either side. The lower one ends at 0.
  Word above = divide_rounding_up(target - 1, step);
  Word below = above - 1;
  while (primes.size() < count) {
    const Word rise = above * step + 1 - target;
    const Word fall = target - below * step - 1;
    const bool may_rise = rise < reach && (above * step + 1) >> most_bits == 0;
    const bool may_fall = fall < reach && (below * step) >> (kernels::kMinPrimeBits - 1) != 0;
    if (!may_rise && !may_fall) break;
    const Word candidate = (may_rise && (!may_fall || rise <= fall) ? above++ : below--) * step + 1;
    if (is_prime(candidate)) primes.push_back(candidate);
  }
  return primes;
}

std::vector<Word> prime_factors(Word number) {
  std::vector<Word> factors;
  for (Word factor = 2; factor * factor <= number; ++factor) {
    if (number % factor == 0) factors.push_back(factor);
    while (number % factor == 0) number /= factor;
  }
  if (number > 1) factors.push_back(number);
  return factors;
}

Word root_of_unity(const Modulus& modulus, Word order) {
  ensure((modulus.value - 1) % order == 0, "the prime has roots of unity of this order");
  const std::vector<Word> factors = prime_factors(order);
  for (Word base = 2;; ++base) {
    const Word root = modulus.power(base, (modulus.value - 1) / order);
    if (std::ranges::none_of(factors, [&](Word factor) { return modulus.power(root, order / factor) == 1; }))
      return root;
  }
}

}  // namespace hetool::rns
