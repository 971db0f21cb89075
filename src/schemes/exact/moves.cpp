#include "schemes/exact/moves.h"

#include "params/key_layout.h"

namespace hetool::exact {

std::size_t moving_exponent(const Context& context, std::size_t distance) {
  const std::size_t dimension = context.shape().dimension;
  std::size_t exponent = 1;
  for (std::size_t step = distance; step < dimension / 2; ++step) exponent = 5 * exponent % (2 * dimension);
  return exponent;
}

std::vector<std::size_t> keyed_distances(const Context& context) {
  const std::size_t half = context.shape().dimension / 2;
  std::vector<std::size_t> distances;
  for (std::size_t distance = half / 2; distance > 0; distance /= 2)
    if (distance * kMostFoldedWires >= half || std::countr_zero(distance) % 2 == 0)
      distances.push_back(distance);
  return distances;
}

std::vector<std::size_t> steps_of(const Context& context, std::size_t distance) {
  std::vector<std::size_t> steps;
  for (const std::size_t step : keyed_distances(context))
    for (; distance >= step; distance -= step) steps.push_back(step);
  return steps;
}

void add_times_monomial(const rns::Arithmetic& arithmetic, Ciphertext& total, const Ciphertext& term,
                        std::size_t power) {
  for (std::size_t part = 0; part < total.parts.size(); ++part)
    for (const rns::Modulus& prime : total.basis()) {
      const std::span<const Word> from = term.parts[part].limb(prime);
      const std::span<Word> to = total.parts[part].limb(prime);
      arithmetic.backend().subtract(prime, to.data(), from.last(power).data(), to.first(power));
      arithmetic.backend().add_two(prime, &to[power], from.data(), to.subspan(power));
    }
}

}  // namespace hetool::exact
