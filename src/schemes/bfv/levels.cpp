#include "schemes/bfv/levels.h"

#include <algorithm>
#include <optional>

#include "schemes/bfv/cost_model.h"

namespace hetool::bfv {
namespace {

std::optional<KeySwitch> cheapest_switch(const NoiseModel& model, double allowance, std::size_t level,
                                         std::size_t most_key_primes) {
  std::optional<KeySwitch> best;
  for (std::size_t digit_primes = 1; digit_primes <= level; ++digit_primes) {
    KeySwitch method{level, digit_primes, level};
    const double needed_bits =
        model.key_switching(method).size_bits() + model.setting().bits(level) - allowance;
    while (method.key_primes <= most_key_primes && model.setting().bits(method.key_primes) < needed_bits)
      ++method.key_primes;
    if (method.key_primes > most_key_primes) break;
    if (!best || cost::switch_terms(model.setting(), method) < cost::switch_terms(model.setting(), *best))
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

  const KeySwitch quietest{square_level, 1, std::min(setting.key_primes(), primes)};
  return {{level, primes},
          {cheapest_switch(model, result_allowance, square_level, quietest.key_primes).value_or(quietest),
           primes},
          choose_level(model, result_allowance, level)};
}

KeySwitch choose_rotation(const NoiseModel& model, double allowance) {
  const Setting& setting = model.setting();
  KeySwitch quietest;
  for (const std::size_t level : setting.rotation_row_ends()) {
    if (model.rounding(setting.bits(level)).size_bits() <= allowance)
      if (const auto method = cheapest_switch(model, allowance, level, setting.rotation_primes()))
        return *method;
    const KeySwitch method{level, 1, setting.rotation_primes()};
    if (quietest.level == 0 || model.rotation(method).size_bits() < model.rotation(quietest).size_bits())
      quietest = method;
  }
  return quietest;
}

}  // namespace hetool::bfv
