#include "schemes/ckks/context.h"

namespace hetool::ckks {

Context::Context(Constants constants)
    : constants_(std::move(constants)), usual_scale_(mpz_class(1) << constants_.scale_bits) {
  ensure(constants_.depth * level_primes() < top_level() && constants_.row_primes > 0 &&
             constants_.rotation_primes <= top_level(),
         "the chain has its levels, and a prime more");
  for (std::size_t level = base_level(); level < top_level(); level += level_primes())
    usual_scale_ = std::min(usual_scale_, constants_.chain.slice(level, level_primes()).product());
}

std::vector<Basis> Context::runs(std::size_t level, std::size_t primes) const {
  std::vector<Basis> bases;
  for (std::size_t first = 0; first < level; first += primes)
    bases.push_back(constants_.chain.slice(first, std::min(primes, level - first)));
  return bases;
}

Basis Context::key_basis(const KeySwitch& method) const {
  return basis(method.level).followed_by(constants_.special.prefix(method.special));
}

std::unique_ptr<rlwe::Gadget> Context::gadget(const KeySwitch& method) const {
  return std::make_unique<rlwe::RnsGadget>(rows(method.level), digits(method), key_basis(method));
}

std::vector<std::size_t> Context::rotations() const {
  if (constants_.rotation_primes == 0) return {};
  const std::size_t index = constants_.shape.index;
  std::vector<std::size_t> exponents{index - 1};
  for (std::size_t exponent = 5; exponent != 1; exponent = exponent * exponent % index)
    exponents.push_back(exponent);
  return exponents;
}

}  // namespace hetool::ckks
