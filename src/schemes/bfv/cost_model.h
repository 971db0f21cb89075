#pragma once

#include "schemes/bfv/setting.h"

namespace hetool::bfv {

/// The time of each operation of Evaluator, as in rlwe::cost.
namespace cost {

[[nodiscard]] double sum(std::size_t terms, std::size_t highest_level, std::size_t level);
[[nodiscard]] double mask(std::size_t level);
[[nodiscard]] double lift(Side side, const Tensor& tensor);
[[nodiscard]] double prepare_key(const Setting& setting, const KeySwitch& method);
[[nodiscard]] double multiply(const Setting& setting, const ProductMethod& method);
[[nodiscard]] double multiply_plain(std::size_t level);
[[nodiscard]] double sum_slots(const Setting& setting, const KeySwitch& method);

/// A part of those: the terms of a key switch.
[[nodiscard]] double switch_terms(const Setting& setting, const KeySwitch& method);

}  // namespace cost
}  // namespace hetool::bfv
