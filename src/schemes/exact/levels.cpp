#include "schemes/exact/levels.h"

#include <algorithm>
#include <optional>

#include "schemes/exact/cost_model.h"

namespace hetool::exact {
namespace {

std::optional<KeySwitch> cheapest_switch(const NoiseModel& model, double allowance, std::size_t level,
                                         std::size_t most_key_primes) {
  std::optional<KeySwitch> best;
  for (std::size_t digit_primes = 1; digit_primes <= level; ++digit_primes) {
    KeySwitch method{level, digit_primes, level};
    const double needed_bits =
        model.key_switching(method).size_bits() + model.context().bits(level) - allowance;
    while (method.key_primes <= most_key_primes && model.context().bits(method.key_primes) < needed_bits)
      ++method.key_primes;
    if (method.key_primes > most_key_primes) break;
    if (!best || cost::switch_terms(model.context(), method) < cost::switch_terms(model.context(), *best))
      best = method;
  }
  return best;
}

}  // namespace

std::size_t choose_level(const NoiseModel& model, double allowance, std::size_t highest) {
  const double needed_bits = model.rounding(0).size_bits() - allowance;
  std::size_t level = 1;
  while (level < highest && model.context().bits(level) < needed_bits) ++level;
  return level;
}

std::size_t choose_square_level(const NoiseModel& model, double allowance, std::size_t highest) {
  std::size_t level = 1;
  while (level < highest && model.square_rounding(level).size_bits() > allowance) ++level;
  return *std::ranges::lower_bound(model.context().row_ends(), level);
}

KeySwitch choose_relinearisation(const NoiseModel& model, double allowance, std::size_t level,
                                 std::size_t most_key_primes) {
  const std::size_t word_bits = model.context().word_bits();
  if (word_bits == 0)
    return cheapest_switch(model, allowance, level, most_key_primes)
        .value_or(KeySwitch{level, 1, most_key_primes});
  KeySwitch method{level, 1, level, word_bits};
  while (method.key_primes < most_key_primes && model.key_switching(method).size_bits() > allowance)
    ++method.key_primes;
  return method;
}

Hoisting choose_hoisting(const NoiseModel& model, double allowance, std::size_t highest) {
  const Context& context = model.context();
  const std::size_t level = choose_level(model, allowance, highest);
  const std::size_t most_spare = context.key_primes() - context.first_spare(level);
  // A value is worth hoisting for its second rotation.
  const auto time = [&](const Hoisting& method) {
    return cost::hoist(context, method) + 2 * cost::rotate(context, method, 1);
  };
  std::optional<Hoisting> best;
  for (Hoisting method{level, 1, 1}; (method.digit_rows - 1) * context.row_primes() < level;
       ++method.digit_rows) {
    while (method.spare_primes <= most_spare && model.key_switching(method).size_bits() > allowance)
      ++method.spare_primes;
    if (method.spare_primes > most_spare) break;
    if (!best || time(method) < time(*best)) best = method;
  }
  return best.value_or(Hoisting{level, 1, most_spare});
}

KeySwitch choose_rotation(const NoiseModel& model, double allowance) {
  const Context& context = model.context();
  KeySwitch quietest;
  for (const std::size_t level : context.rotation_row_ends()) {
    if (model.rounding(context.bits(level)).size_bits() <= allowance)
      if (const auto method = cheapest_switch(model, allowance, level, context.rotation_primes()))
        return *method;
    const KeySwitch method{level, 1, context.rotation_primes()};
    if (quietest.level == 0 || model.rotation(method).size_bits() < model.rotation(quietest).size_bits())
      quietest = method;
  }
  return quietest;
}

}  // namespace hetool::exact
