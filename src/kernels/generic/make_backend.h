#pragma once

#include "kernels/generic/conversion.h"
#include "kernels/generic/elementwise.h"
#include "kernels/generic/negacyclic.h"
#include "kernels/generic/reduction_steps.h"
#include "kernels/generic/split_transform.h"
#include "kernels/generic/tensor_257.h"
#include "kernels/generic/tensor_65537.h"

namespace hetool::kernels {

template <typename Lane, bool Forward>
void tensor_transform(const TensorPlan& plan, std::span<Word> values) {
  switch (plan.axes) {
    case TensorAxes::p3_5_257:
      return Tensor257<Lane, 0, 1, 2>::transform(plan, values.data(), Forward);
    case TensorAxes::p17_257:
      return Tensor257<Lane, 0, 0, 4>::transform(plan, values.data(), Forward);
    case TensorAxes::p3_17_257:
      return Tensor257<Lane, 0, 1, 4>::transform(plan, values.data(), Forward);
    case TensorAxes::p5_17_257:
      return Tensor257<Lane, 0, 2, 4>::transform(plan, values.data(), Forward);
    case TensorAxes::p3_5_17_257:
      return Tensor257<Lane, 1, 2, 4>::transform(plan, values.data(), Forward);
    case TensorAxes::p65537:
      return Tensor65537<Lane>::template transform<Forward>(plan, values.data(), 1);
    case TensorAxes::p3_65537:
      return Tensor65537<Lane>::template transform<Forward>(plan, values.data(), 2);
    case TensorAxes::periods:
      return SplitTransform<Lane>::transform(plan, values, Forward);
  }
}

/// `Lane` must have internal linkage. Then so has all the code made from it, and the linker cannot hand
/// one instruction set's copy of a function to a caller that runs without it.
template <typename Lane>
constexpr Backend make_negacyclic_backend(const char* name) {
  return {
      .name = name,
      .lanes = Lane::kWidth,
      .leaf_words = Lane::kLeafWords,
      .prime_bits = Lane::kPrimeBits,
      .montgomery_bits = Lane::kMontgomeryBits,
      .factor = Lane::factor,
      .weight = Lane::weight,
      .add = Elementwise<Lane>::add,
      .combine = Elementwise<Lane>::combine,
      .convert = BlockConversion<Lane>::convert,
      .split = BlockConversion<Lane>::split_only,
      .negacyclic_forward = Negacyclic<Lane>::template transform<true>,
      .multiply_accumulate = Elementwise<Lane>::template multiply_accumulate<false>,
      .accumulate_further = Elementwise<Lane>::template multiply_accumulate<true>,
      .add_operands = Elementwise<Lane>::add_operands,
      .negacyclic_inverse = Negacyclic<Lane>::template transform<false>,
      .operand_to_canonical = Elementwise<Lane>::operand_to_canonical,
      .canonical_to_product = Elementwise<Lane>::canonical_to_product,
      .add_two = ReductionSteps<Lane>::template add<false>,
      .subtract = ReductionSteps<Lane>::template add<true>,
      .add_and_subtract = ReductionSteps<Lane>::add_and_subtract,
      .weigh = ReductionSteps<Lane>::weigh,
      .count_above = Elementwise<Lane>::count_above,
  };
}

/// The same with the tensor transforms.
template <typename Lane>
constexpr Backend make_backend(const char* name) {
  Backend backend = make_negacyclic_backend<Lane>(name);
  backend.tensor_forward = tensor_transform<Lane, true>;
  backend.tensor_inverse = tensor_transform<Lane, false>;
  return backend;
}

}  // namespace hetool::kernels
