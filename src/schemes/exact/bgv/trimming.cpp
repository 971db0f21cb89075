#include "schemes/exact/bgv/trimming.h"

#include <cmath>
#include <numeric>

#include "rns/primes.h"

namespace hetool::exact::bgv {
namespace {

using exact::Context;
using rns::Basis;

/// Leaves room to look for a prime upwards.
constexpr double kWidestBits = kernels::kMaxPrimeBits - 0.5;
/// Missing the size by this much is better than taking another prime.
constexpr double kSlackBits = 1;
/// So far above their step, primes lie close together; and the first few are found.
constexpr double kDenseBits = 7;
constexpr double kSparseBits = 3;

double bits_of(Word number) { return std::log2(static_cast<double>(number)); }
Word number_of(double bits) { return static_cast<Word>(std::exp2(std::clamp(bits, 0.0, kWidestBits))); }

bool can_steer(const Context& context) {
  const Word t = context.largest_plain_modulus();
  const Word step = context.shape().prime_step;
  return context.plain_moduli().size() == 1 && t > 3 && std::gcd(t, step) == 1 &&
         bits_of(t) + bits_of(step) + kDenseBits < kWidestBits - 2;
}

/// The first prime from `limit` on that makes `rest` times it -1 modulo t.
std::optional<rns::Modulus> steering_prime(const Context& context, Word limit, const mpz_class& rest,
                                           const Basis& taken) {
  const rns::Modulus t(context.largest_plain_modulus());
  const Word step = context.shape().prime_step;
  const Word wanted = t.negate(t.inverse(rns::residue(rest, t)));
  const Word first = 1 + step * t.multiply(t.subtract(wanted, 1), t.inverse(step));
  const Word stride = step * t.value;
  limit = std::max(limit, Word{1} << (kernels::kMinPrimeBits - 1));
  for (Word candidate = first + limit / stride * stride; candidate >> kernels::kMaxPrimeBits == 0;
       candidate += stride)
    if (candidate >= limit && rns::is_prime(candidate) && !taken.contains(rns::Modulus(candidate)))
      return rns::Modulus(candidate);
  return std::nullopt;
}

}  // namespace

bool can_trim_factor(const Context& context) {
  return context.largest_plain_modulus() <= 3 || can_steer(context);
}

exact::Tensor trim_to(const Context& context, double bits) {
  const Word step = context.shape().prime_step;
  const bool steers = can_steer(context);
  const double least_bits = std::max<double>(kernels::kMinPrimeBits, bits_of(step) + kSparseBits);
  const double least_last_bits =
      std::max(least_bits, bits_of(step) + kDenseBits + (steers ? context.plain_bits() : 0));
  const auto count_at = [&](std::size_t level) {
    return static_cast<std::size_t>(
        std::max(1.0, std::ceil((bits - kSlackBits - context.bits(level)) / kWidestBits)));
  };

  std::size_t level = 0;
  for (std::size_t other = 1; other <= context.top_level(); ++other) {
    const double rest = bits - context.bits(other);
    if (!steers && std::abs(rest) <= kSlackBits) return {other, other};
    if (rest >= least_last_bits + least_bits * static_cast<double>(count_at(other) - 1) &&
        other + count_at(other) <= level + count_at(level))
      level = other;
  }

  // The last prime is the largest, so it can make up for the gaps between small ones.
  exact::Tensor tensor{level, level};
  const Basis foreign =
      context.basis(context.key_primes()).followed_by(rns::odd_basis(context.plain_moduli()));
  for (std::size_t left = count_at(level); left-- > 0;) {
    const Basis so_far = context.basis(tensor);
    const Basis taken = foreign.followed_by(rns::odd_basis(tensor.trim));
    const double rest = bits - so_far.log2();
    std::optional<rns::Modulus> prime;
    if (left == 0 && steers) prime = steering_prime(context, number_of(rest), so_far.product(), taken);
    if (!prime)
      prime = rns::prime_from(
          number_of(left == 0 ? rest : (rest - kWidestBits + 1) / static_cast<double>(left)), step, taken);
    tensor.trim.push_back(prime.value().value);
  }
  return tensor;
}

}  // namespace hetool::exact::bgv
