#include "schemes/ckks/context.h"

namespace hetool::ckks {

Context::Context(const ParameterSpec& spec, const ring::RingShape& shape, Basis chain, Basis special)
    : crypto_(spec.crypto),
      keys_(spec.keys),
      shape_(shape),
      chain_(std::move(chain)),
      special_(std::move(special)),
      usual_scale_(mpz_class(1) << crypto_.scale_bits) {
  ensure(crypto_.depth * level_primes() < top_level() && keys_.key_row_primes > 0 &&
             keys_.rotation_primes <= top_level(),
         "the chain has its levels, and a prime more");
  for (std::size_t level = base_level(); level < top_level(); level += level_primes())
    usual_scale_ = std::min(usual_scale_, chain_.slice(level, level_primes()).product());
}

std::vector<Basis> Context::runs(std::size_t level, std::size_t primes) const {
  std::vector<Basis> bases;
  for (std::size_t first = 0; first < level; first += primes)
    bases.push_back(chain_.slice(first, std::min(primes, level - first)));
  return bases;
}

std::unique_ptr<rlwe::Gadget> Context::gadget(const KeySwitch& method) const {
  return std::make_unique<rlwe::RnsGadget>(rows(method.level), digits(method),
                                           basis(method.level).followed_by(special_.prefix(method.special)));
}

std::vector<std::size_t> Context::rotations() const {
  if (keys_.rotation_primes == 0) return {};
  const std::size_t index = shape_.index;
  std::vector<std::size_t> exponents{index - 1};
  for (std::size_t exponent = 5; exponent != 1; exponent = exponent * exponent % index)
    exponents.push_back(exponent);
  return exponents;
}

}  // namespace hetool::ckks
