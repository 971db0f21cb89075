#include "search/primes.h"

#include <algorithm>
#include <cmath>

#include "rns/primes.h"

namespace hetool::search {
namespace {

using rns::Basis;

constexpr std::size_t kMostExtraPlainPrimes = 2;

}  // namespace

Basis chain_of(double bits, Word step, const Basis& taken) {
  Basis full =
      rns::largest_primes(static_cast<std::size_t>(std::max(1.0, std::ceil(bits / kFullBits))), step, taken);
  Basis small;
  while (!full.empty()) {
    const Basis rest = full.prefix(full.size() - 1);
    const double wanted = std::max(bits - rest.log2() - small.log2(), 0.0);
    if (wanted > kFullBits - 0.25) break;
    const auto limit = static_cast<Word>(std::exp2(wanted));
    small = Basis({rns::prime_from(limit, step, small.followed_by(taken)).value()}).followed_by(small);
    full = rest;
  }
  return full.followed_by(small);
}

Basis even_chain_of(double bits, Word step, const Basis& taken) {
  const double count = std::max(1.0, std::ceil(bits / kFullBits));
  if (bits / count > kFullBits - 0.25) return chain_of(bits, step, taken);
  Basis chain;
  while (chain.log2() < bits)
    chain = chain.followed_by(
        Basis({rns::prime_from(static_cast<Word>(std::exp2(bits / count)), step, chain.followed_by(taken))
                   .value()}));
  return chain;
}

std::optional<Basis> special_primes(std::size_t count, double most_bits, Word step, const Basis& taken) {
  Basis special;
  while (special.size() < count) {
    const double room = std::min(most_bits - special.log2(), kFullBits);
    if (room < kernels::kMinPrimeBits - 1) return std::nullopt;
    const auto prime = rns::prime_below(static_cast<Word>(std::exp2(room)), step, taken.followed_by(special));
    if (!prime) return std::nullopt;
    special = special.followed_by(Basis({*prime}));
  }
  return special;
}

double least_prime_bits(Word step, const Basis& taken) {
  return std::log2(static_cast<double>(rns::prime_from(0, step, taken).value().value));
}

std::vector<std::vector<Word>> plain_primes_for(std::size_t bits, Word step) {
  std::vector<std::vector<Word>> choices;
  const std::size_t fewest = divide_rounding_up(bits, kernels::kMaxPrimeBits - 1);
  for (std::size_t count = fewest; count <= fewest + kMostExtraPlainPrimes; ++count) {
    mpz_class root;
    mpz_root(root.get_mpz_t(), mpz_class((mpz_class(1) << bits) - 1).get_mpz_t(), count);
    std::vector<Word>& primes = choices.emplace_back();
    while (primes.size() < count)
      primes.push_back(
          rns::least_prime_from((primes.empty() ? root.get_ui() : primes.back()) + 1, step).value());
    // No prime with all its slots is smaller.
    if (root < step) break;
  }
  return choices;
}

}  // namespace hetool::search
