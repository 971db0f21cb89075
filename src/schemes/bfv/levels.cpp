#include "schemes/bfv/levels.h"

#include <algorithm>
#include <optional>

#include "schemes/bfv/cost_model.h"

namespace hetool::bfv {
namespace {

std::optional<Relinearisation> cheapest_relinearisation(const NoiseModel& model, double allowance,
                                                        std::size_t level, std::size_t tensor_primes) {
  const std::size_t most_key_primes = std::min(model.setting().key_primes(), tensor_primes);
  std::optional<Relinearisation> best;
  for (std::size_t digit_primes = 1; digit_primes <= level; ++digit_primes) {
    Relinearisation method{level, digit_primes, level, tensor_primes};
    const double needed_bits =
        model.key_switching(method).size_bits() + model.setting().bits(level) - allowance;
    while (method.key_primes <= most_key_primes && model.setting().bits(method.key_primes) < needed_bits)
      ++method.key_primes;
    if (method.key_primes > most_key_primes) break;
    if (!best || cost::relinearise(model.setting(), method) < cost::relinearise(model.setting(), *best))
      best = method;
  }
  return best;
}

}  // namespace

std::size_t choose_level(const NoiseModel& model, double allowance, std::size_t highest) {
  const double needed_bits = model.rounding(0).size_bits() - allowance;
  std::size_t level = 1;
  while (level < highest && model.setting().bits(level) < needed_bits) ++level;
  return level;
}

ProductMethod choose_product(const NoiseModel& model, double operand_allowance, double result_allowance,
                             std::size_t highest) {
  const Setting& setting = model.setting();
  const std::size_t level = choose_level(model, operand_allowance, highest);

  // P is worth no more precision than Q has; half a bit less lets primes of nearly one size pair up.
  const double right_bits =
      std::min(model.rounding(0).size_bits() - operand_allowance, setting.bits(level) - 0.5);
  std::size_t primes = level + 1;
  while (primes < setting.all_primes() && setting.bits(primes) - setting.bits(level) < right_bits) ++primes;

  std::size_t square_level = 1;
  while (square_level < level && model.square_rounding(square_level).size_bits() > result_allowance)
    ++square_level;
  square_level = *std::ranges::lower_bound(setting.row_ends(), square_level);
  primes = std::max(primes, square_level);

  const Relinearisation quietest{square_level, 1, std::min(setting.key_primes(), primes), primes};
  return {{level, primes},
          cheapest_relinearisation(model, result_allowance, square_level, primes).value_or(quietest),
          choose_level(model, result_allowance, level)};
}

}  // namespace hetool::bfv
