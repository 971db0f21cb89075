#include "schemes/bfv/cost_model.h"

#include "rlwe/cost.h"

namespace hetool::bfv::cost {
namespace {

using rlwe::cost::conversion;
using rlwe::cost::kPass;
using rlwe::cost::operand_product;

double real(std::size_t count) { return static_cast<double>(count); }

}  // namespace

double sum(std::size_t terms, std::size_t highest_level, std::size_t level) {
  return 2 * (kPass * real((terms + 1) * highest_level) +
              (highest_level > level ? conversion(highest_level - level, level) : 0));
}

double mask(std::size_t level) { return sum(1, level + 1, level); }

double lift(Side side, const Tensor& tensor) {
  const double conversions =
      (side == Side::right ? 2 : 1) * conversion(tensor.level, tensor.primes - tensor.level);
  return sum(2, tensor.level, tensor.level) + 2 * (conversions + real(tensor.primes));
}

double prepare_key(const Setting& setting, const KeySwitch& method) {
  const std::size_t rows = setting.digit_ends(method.level, 1).size();
  const std::size_t digits = setting.digit_ends(method.level, method.digit_primes).size();
  return rlwe::cost::prepare_key(rows, digits, method.key_primes);
}

double switch_terms(const Setting& setting, const KeySwitch& method) {
  double total = 0;
  std::size_t start = 0;
  for (const std::size_t end : setting.digit_ends(method.level, method.digit_primes)) {
    total += rlwe::cost::digit(end - start, method.key_primes);
    start = end;
  }
  return total;
}

double multiply(const Setting& setting, const ProductMethod& method) {
  const std::size_t primes = method.tensor.primes;
  return 3 * real(primes) + 4 * operand_product(primes) +
         conversion(primes - method.relinearisation.level, method.relinearisation.level) +
         2 * conversion(primes - method.result_level, method.result_level) +
         switch_terms(setting, method.relinearisation);
}

double multiply_plain(std::size_t level) {
  return (5 + 4 * kPass) * real(level) + 2 * operand_product(level);
}

double sum_slots(const Setting& setting, const KeySwitch& method) {
  std::size_t switches = 0;
  for (const ring::Rotation& rotation : setting.rotations()) switches += rotation.order - 1;
  return real(switches) * (switch_terms(setting, method) + 2 * real(method.key_primes) +
                           sum(8, method.key_primes, method.level));
}

}  // namespace hetool::bfv::cost
