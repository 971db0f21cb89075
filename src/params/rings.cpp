#include "params/rings.h"

#include <fmt/format.h>

#include <numeric>

#include "ring/catalogue.h"
#include "security/problem.h"

namespace hetool {
inline namespace params {

using ring::Reduction;

Reduction usual_reduction(std::size_t index) {
  for (const Reduction reduction : {Reduction::negacyclic, Reduction::tensor, Reduction::sparse})
    if (!ring::problem_with_ring(index, reduction)) return reduction;
  return Reduction::barrett;
}

bool is_native(const ring::RingShape& shape, Word plain_modulus) {
  if (shape.is_split()) return plain_modulus == 2;
  return !shape.is_padded() && ring::find_ring(shape.index, plain_modulus) != nullptr;
}

std::optional<std::string> problem_with_index(std::size_t index, Reduction reduction) {
  if (std::optional<std::string> problem = ring::problem_with_ring(index, reduction)) return problem;
  const std::size_t dimension = ring::shape_of(index, reduction).dimension;
  if (dimension >= security::kMinDimension) return std::nullopt;
  return fmt::format("the index {} gives the ring dimension {}, and the least is {}", index, dimension,
                     security::kMinDimension);
}

std::string describe_rings(Word plain_modulus) {
  std::string text;
  for (const ring::RingShape& shape : ring::rings_for(plain_modulus))
    text += fmt::format("{}{} ({})", text.empty() ? "" : ", ", shape.index, shape.dimension);
  return fmt::format("for {} the cyclotomic indices (and ring dimensions) are {}",
                     plain_modulus == 2 ? "the plaintext modulus 2" : "reals or an odd plaintext modulus",
                     text);
}

}  // namespace params
}  // namespace hetool
