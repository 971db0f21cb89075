#pragma once

#include "schemes/bfv/setting.h"

namespace hetool::bfv {

/// The time of each operation of Evaluator, in transforms of one limb. The weights are the same for every
/// machine, since they steer the plan, and the plan decides the output's bytes.
namespace cost {

[[nodiscard]] double sum(std::size_t terms, std::size_t highest_level, std::size_t level);
[[nodiscard]] double mask(std::size_t level);
[[nodiscard]] double lift(Side side, const Tensor& tensor);
[[nodiscard]] double prepare_key(const Relinearisation& method);
[[nodiscard]] double relinearise(const Relinearisation& method);
[[nodiscard]] double multiply(const ProductMethod& method);
/// Reading or writing a ciphertext, with its checksum.
[[nodiscard]] double transfer(std::size_t level);

}  // namespace cost
}  // namespace hetool::bfv
