#include "runtime/concealer.h"

#include <algorithm>
#include <set>

#include "engine/key_file.h"

namespace hetool::runtime {

Concealer::Concealer(const compile::Plan& plan, const format::ContainerReader& key,
                     const engine::Options& options)
    : plan_(&plan) {
  if (plan.floods.empty()) return;
  const Parameters& parameters = key.header().parameters;
  ring_ = parameters.make_ring(*options.backend);
  const rlwe::Ciphertext public_key = std::move(engine::read_key(key, {KeyPurpose::Kind::encryption}, 1)[0]);
  const rns::Basis dropped = parameters.keys().encryption_basis.without(parameters.chain());
  for (const auto& [column, floods] : plan.floods) {
    const rns::Basis& limbs = plan.outputs[column].limbs;
    keys_.try_emplace(limbs.size(), *ring_, public_key, limbs.followed_by(dropped), limbs,
                      parameters.crypto().secret, parameters.crypto().sigma);
  }
}

std::optional<rlwe::Ciphertext> Concealer::operator()(std::size_t column, std::size_t wire,
                                                      const rlwe::Ciphertext& value) const {
  const auto found = plan_->floods.find(column);
  if (found == plan_->floods.end()) return std::nullopt;
  return rlwe::concealed(*ring_, keys_.at(value.basis().size()), value,
                         found->second.at(std::min(wire, found->second.size() - 1)));
}

std::uint64_t Concealer::bytes(const compile::Plan& plan, const Parameters& parameters) {
  // For each prime: the ring's tables, the blinder and both parts. A flood is drawn through a few more.
  constexpr std::size_t kLimbsForPrime = 7;
  constexpr std::size_t kSamplerLimbs = 5;
  std::set<std::size_t> sizes;
  for (const auto& [column, floods] : plan.floods) sizes.insert(plan.outputs[column].limbs.size() + 1);
  std::size_t limbs = sizes.empty() ? 0 : kSamplerLimbs + kLimbsForPrime * *sizes.rbegin();
  for (const std::size_t size : sizes) limbs += 2 * size;
  return limbs * parameters.shape().length() * sizeof(Word);
}

}  // namespace hetool::runtime
