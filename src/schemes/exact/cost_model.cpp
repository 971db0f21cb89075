#include "schemes/exact/cost_model.h"

#include "rlwe/cost.h"

namespace hetool::exact::cost {
namespace {

using rlwe::cost::conversion;
using rlwe::cost::kPass;
using rlwe::cost::operand_product;

/// Rebuilding whole numbers is scalar work, for each pair of primes.
constexpr double kRebuildEntry = 0.3;

}  // namespace

double sum(const Context& context, std::size_t terms, std::size_t highest_level, std::size_t level) {
  if (context.has_digits()) {
    const std::size_t primes = context.chain().size();
    return 2 * real(highest_level * (terms + 2)) * (conversion(primes, 1) + kPass * real(primes + 1));
  }
  return real(context.parts()) * (kPass * real((terms + 1) * highest_level) +
                                  (highest_level > level ? conversion(highest_level - level, level) : 0));
}

double prepare_key(const Context& context, const KeySwitch& method) {
  const std::size_t digits = context.digit_count(method);
  const std::size_t rows = method.word_bits > 0 ? digits : context.digit_ends(method.level, 1).size();
  return real(context.parts()) / 2 * rlwe::cost::prepare_key(rows, digits, method.key_primes);
}

double switch_terms(const Context& context, const KeySwitch& method) {
  if (method.word_bits > 0)
    return kRebuildEntry * real(method.level * method.key_primes) +
           real(context.digit_count(method)) *
               rlwe::cost::digit(std::min(1 + method.word_bits / kernels::kMaxPrimeBits, method.key_primes),
                                 method.key_primes);
  double total = 0;
  std::size_t start = 0;
  for (const std::size_t end : context.digit_ends(method.level, method.digit_primes)) {
    total += rlwe::cost::digit(end - start, method.key_primes);
    start = end;
  }
  return total;
}

double switch_apart(const Context& context, const KeySwitch& method, std::size_t level) {
  return switch_terms(context, method) + real(context.parts() * method.key_primes) +
         sum(context, 1, std::max(method.key_primes, level), level);
}

std::size_t digit_limbs(const Context& context, const KeySwitch& method) {
  return context.digit_count(method) * method.key_primes;
}

std::size_t switch_scratch_limbs(const Context& context, const KeySwitch& method) {
  return rlwe::cost::digit_scratch_limbs(context.digit_count(method), method.level, method.key_primes);
}

double multiply_plain(std::size_t limbs) {
  return (5 + 4 * kPass) * real(limbs) + 2 * operand_product(limbs);
}

double further_term(const ProductMethod& method) {
  return 4 * operand_product(method.tensor.primes + method.tensor.trim.size());
}

double hoist(const Context& context, const Hoisting& method) {
  const std::size_t primes = method.level + method.spare_primes;
  const std::size_t digit_primes = method.digit_rows * context.row_primes();
  double total = sum(context, 1, method.level, method.level);
  for (std::size_t start = 0; start < method.level; start += digit_primes) {
    const std::size_t own = std::min(digit_primes, method.level - start);
    total += conversion(own, primes - own) + real(primes);
  }
  return total;
}

double joined_rotations(const Context& context, const Hoisting& method, std::size_t count,
                        std::size_t primes) {
  const std::size_t rows = divide_rounding_up(method.level, context.row_primes());
  const std::size_t end = context.first_spare(method.level) + method.spare_primes;
  const std::size_t added = std::min(method.spare_primes, end - std::min(end, primes));
  return 2 * real(added) * (1 + rlwe::cost::kMatrixEntry * real(method.level) + rlwe::cost::kConversionLimb) +
         real(count) * operand_product(2 * rows * (method.level + method.spare_primes) + method.level);
}

double rotate(const Context& context, const Hoisting& method, std::size_t count) {
  return joined_rotations(context, method, count, 0) +
         2 * real(method.level) * (1 + rlwe::cost::kConversionLimb);
}

double sum_slots(const Context& context, const KeySwitch& method) {
  std::size_t switches = 0;
  for (const ring::Rotation& rotation : context.rotations()) switches += rotation.order - 1;
  return real(switches) * (switch_terms(context, method) + 2 * real(method.key_primes) +
                           sum(context, 8, method.key_primes, method.level));
}

}  // namespace hetool::exact::cost
