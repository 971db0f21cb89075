#pragma once

#include "schemes/bfv/setting.h"

namespace hetool::bfv {

/// The time of each operation of Evaluator, in transforms of one limb. The weights are the same for every
/// machine, since they steer the plan, and the plan decides the output's bytes.
namespace cost {

[[nodiscard]] double sum(std::size_t terms, std::size_t highest_level, std::size_t level);
[[nodiscard]] double mask(std::size_t level);
[[nodiscard]] double lift(Side side, const Tensor& tensor);
[[nodiscard]] double prepare_key(const Setting& setting, const KeySwitch& method);
[[nodiscard]] double multiply(const Setting& setting, const ProductMethod& method);
[[nodiscard]] double multiply_plain(std::size_t level);
[[nodiscard]] double sum_slots(const Setting& setting, const KeySwitch& method);

/// Parts of those: the terms of a key switch, one product of operands, and a base conversion.
[[nodiscard]] double switch_terms(const Setting& setting, const KeySwitch& method);
[[nodiscard]] double operand_product(std::size_t primes);
[[nodiscard]] double conversion(std::size_t sources, std::size_t targets);

}  // namespace cost
}  // namespace hetool::bfv
