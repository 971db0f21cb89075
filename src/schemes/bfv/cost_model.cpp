#include "schemes/bfv/cost_model.h"

namespace hetool::bfv::cost {
namespace {

/// Streaming one limb through memory; one entry of a conversion's matrix; one limb into or out of it.
constexpr double kPass = 0.15;
constexpr double kMatrixEntry = 0.035;
constexpr double kConversionLimb = 0.17;
constexpr double kFileLimb = 2.5;

double real(std::size_t count) { return static_cast<double>(count); }

double conversion(std::size_t sources, std::size_t targets) {
  return kMatrixEntry * real(sources * targets) + kConversionLimb * real(sources + targets);
}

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

double prepare_key(const Relinearisation& method) {
  return 2 * real(method.key_primes) * (kPass * real(method.level) + (1 + 2 * kPass) * real(method.digits()));
}

double relinearise(const Relinearisation& method) {
  return real(method.digits()) * (conversion(method.digit_primes, method.key_primes - method.digit_primes) +
                                  (1 + 3 * kPass) * real(method.key_primes));
}

double multiply(const ProductMethod& method) {
  const std::size_t primes = method.tensor.primes;
  return (3 + 6 * kPass) * real(primes) +
         conversion(primes - method.relinearisation.level, method.relinearisation.level) +
         2 * conversion(primes - method.result_level, method.result_level) +
         relinearise(method.relinearisation);
}

double transfer(std::size_t level) { return 2 * kFileLimb * real(level); }

}  // namespace hetool::bfv::cost
