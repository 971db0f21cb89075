#include <functional>

#include "security/modern/attacks.h"
#include "security/modern/search.h"

namespace hetool::security {
namespace {

using modern::Count;
using modern::real;

/// The search counts log2 q in hundredths, from q = 2 on.
constexpr Count kTicksPerBit = 100;
constexpr modern::Range kTicks{kTicksPerBit, static_cast<Count>(kMaxLog2Modulus) * kTicksPerBit};

double log2_modulus_at(Count ticks) { return real(ticks) / kTicksPerBit; }

/// A modulus, and ln of its security over the security wanted.
struct Probe {
  Count ticks = 0;
  double surplus = 0;
  bool secure = false;
};

/// Secant steps. Whole block sizes make stairs on which those can creep, so every step that fails to
/// halve the bracket twice running is followed by a bisection.
double narrow(Probe secure, Probe broken, const std::function<Probe(Count)>& probe) {
  for (int slow_steps = 0; broken.ticks - secure.ticks > 1;) {
    const Count width = broken.ticks - secure.ticks;
    const double drop = secure.surplus - broken.surplus;
    const double share = slow_steps < 2 && drop > 0 ? secure.surplus / drop : 0.5;
    const Probe next =
        probe(secure.ticks + std::clamp<Count>(std::llround(share * real(width)), 1, width - 1));
    (next.secure ? secure : broken) = next;
    slow_steps = 2 * (broken.ticks - secure.ticks) > width + 1 ? slow_steps + 1 : 0;
  }
  return log2_modulus_at(secure.ticks);
}

}  // namespace

double modern_max_log2_modulus(Problem problem, double bits, CostModel model) {
  if (bits <= 0) return kMaxLog2Modulus;
  const auto probe = [&](Count ticks) {
    problem.log2_modulus = log2_modulus_at(ticks);
    const double cheapest = std::ranges::min(modern_attacks(problem, model), {}, &Attack::bits).bits;
    return Probe{ticks, std::log(cheapest / bits), cheapest >= bits};
  };
  // Where uSVP alone becomes too cheap. It takes microseconds, and the answer lies a little below.
  const Count usvp_limit = modern::first_passing(kTicks, kTicks.low, [&](Count ticks) {
    problem.log2_modulus = log2_modulus_at(ticks);
    const auto attack = modern::primal_usvp(problem, model);
    return attack && attack->bits < bits;
  });
  // Security is roughly inversely proportional to log2 q, which tells how far to step for a bracket.
  Probe last = probe(kTicks.clamp(usvp_limit));
  for (double boldness = 1.5;; boldness *= 2) {
    const Count end = last.secure ? kTicks.high : kTicks.low;
    if (last.ticks == end) return last.secure ? log2_modulus_at(end) : 0;
    const double distance = std::min(boldness * (std::abs(last.surplus) + 0.002), 1.0);
    const double scaled = real(last.ticks) * std::exp(last.secure ? distance : -distance);
    const Probe next = probe(kTicks.clamp(std::llround(scaled) + (last.secure ? 1 : -1)));
    if (next.secure != last.secure)
      return last.secure ? narrow(last, next, probe) : narrow(next, last, probe);
    last = next;
  }
}

}  // namespace hetool::security
