#include "plan/search.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "plan/forecast.h"
#include "plan/planner.h"
#include "rns/primes.h"

namespace hetool::plan {
namespace {

using rns::Basis;

constexpr double kFullBits = kernels::kMaxPrimeBits;
constexpr double kTargetBudgetBits = bfv::kMinBudgetBits + 1;
constexpr double kRecoverableBits = 6;
constexpr std::size_t kMostSpecialPrimes = 3;
/// A larger key or ring has to earn its size.
constexpr double kWorthwhileSpeedUp = 1.02;

/// Whether `choice` took the place of `best`.
bool keep_faster(std::optional<Choice>& best, std::optional<Choice> choice) {
  const bool faster = choice && (!best || choice->seconds * kWorthwhileSpeedUp < best->seconds);
  if (faster) best = std::move(choice);
  return faster;
}

/// The columns that someone encrypts, and the depth of the whole chain.
ParameterSpec describe_purpose(const Request& request) {
  ParameterSpec spec{.settings = request.settings};
  std::vector<Port> known;
  for (const Circuit& circuit : request.circuits) {
    spec.circuits.push_back(circuit.name());
    spec.depth += circuit.depth();
    for (const Port& port : circuit.inputs()) {
      const Port* earlier = find_port(known, port.spec.name);
      if (earlier == nullptr) {
        known.push_back(port);
        spec.inputs.push_back(port.spec);
      } else if (earlier->spec.type != port.spec.type) {
        throw Error(
            ExitCode::bad_input,
            fmt::format("{} takes \"{}\" as {}, but in the circuits before it that is {}", circuit.name(),
                        port.spec.name, port.spec.type.to_string(), earlier->spec.type.to_string()),
            "make separate parameters for circuits that do not feed one another");
      }
    }
    known.insert(known.begin(), circuit.outputs().begin(), circuit.outputs().end());
  }
  return spec;
}

/// Searches the moduli of one ring.
class RingSearch {
 public:
  RingSearch(const Request& request, ParameterSpec purpose, const ring::RingShape& shape)
      : request_(request),
        purpose_(std::move(purpose)),
        shape_(shape),
        limit_bits_(security::max_log2_modulus(shape.dimension, request.security_bits)) {}

  [[nodiscard]] std::optional<Choice> best() const {
    // Noise scales with 1 / Q, so one plan on ample moduli tells how large Q has to be.
    const Basis ample = chain_of(limit_bits_ + kFullBits);
    const std::size_t least_special = purpose_.depth > 0 ? 1 : 0;
    const double needed_bits =
        ample.log2() + kTargetBudgetBits -
        assess(ample, rns::largest_primes(2 * least_special, shape_.prime_step, ample)).budget_bits;

    std::optional<Choice> best;
    for (std::size_t special = least_special; special <= least_special * kMostSpecialPrimes; ++special) {
      keep_faster(best, fit(needed_bits, special));
      // A careful plan may do without the last few bits, and so without a whole limb.
      const double whole_limbs = std::floor(needed_bits / kFullBits) * kFullBits;
      if (whole_limbs > 0 && needed_bits - whole_limbs < kRecoverableBits)
        keep_faster(best, fit(whole_limbs, special));
    }
    return best;
  }

 private:
  /// Grows the chain until the result decrypts, for as long as the special primes fit beside it.
  [[nodiscard]] std::optional<Choice> fit(double chain_bits, std::size_t special_primes) const {
    while (chain_bits <= limit_bits_) {
      const Basis chain = chain_of(chain_bits);
      Basis key = chain;
      while (key.size() < chain.size() + special_primes)
        if (!append_prime(key, limit_bits_ - key.log2())) return std::nullopt;
      if (key.log2() > limit_bits_) return std::nullopt;
      Choice choice = assess(chain, key.without(chain));
      if (choice.budget_bits >= bfv::kMinBudgetBits) return choice;
      chain_bits = std::max(chain_bits, chain.log2()) + kTargetBudgetBits - choice.budget_bits;
    }
    return std::nullopt;
  }

  bool append_prime(Basis& basis, double most_bits) const {
    if (most_bits < kernels::kMinPrimeBits) return false;
    const std::optional<rns::Modulus> prime = rns::prime_below(
        static_cast<Word>(std::exp2(std::min(most_bits, kFullBits))), shape_.prime_step, basis);
    if (prime) basis = basis.followed_by(Basis({*prime}));
    return prime.has_value();
  }

  /// A limb costs the same whatever its size. So the primes are full, but for the top ones, which go first.
  [[nodiscard]] Basis chain_of(double bits) const {
    Basis full = rns::largest_primes(static_cast<std::size_t>(std::max(1.0, std::ceil(bits / kFullBits))),
                                     shape_.prime_step);
    Basis small;
    while (!full.empty()) {
      const Basis rest = full.prefix(full.size() - 1);
      const double wanted = std::max(bits - rest.log2() - small.log2(), 0.0);
      if (wanted > kFullBits - 0.25) break;
      small = Basis({rns::prime_from(static_cast<Word>(std::exp2(wanted)), shape_.prime_step, small).value()})
                  .followed_by(small);
      full = rest;
    }
    return full.followed_by(small);
  }

  [[nodiscard]] Choice assess(const Basis& chain, const Basis& special) const {
    ParameterSpec spec = purpose_;
    spec.cyclotomic_index = shape_.index;
    spec.moduli = chain.values();
    spec.special_moduli = special.values();
    spec.depth = std::min<std::size_t>(spec.depth, chain.size() * kernels::kMaxPrimeBits);
    Choice choice{Parameters(std::move(spec), "paramgen"), std::numeric_limits<double>::infinity()};
    const bfv::NoiseModel model(choice.parameters.setting());
    const bfv::Noise fresh =
        bfv::Noise::from_logarithms(model.fresh_from_public_key().noise.to_logarithms()).value();

    std::vector<std::pair<std::string, bfv::Estimate>> produced;
    for (const Circuit& circuit : request_.circuits) {
      InputEstimates inputs;
      for (const Port& port : circuit.inputs()) {
        inputs.emplace_back(bfv::Estimate{chain.size(), fresh});
        for (const auto& column : produced)
          if (names_match(column.first, port.spec.name)) inputs.back() = column.second;
      }
      const Schedule schedule = make_schedule(circuit, inputs, model);
      for (std::size_t port = 0; port < schedule.outputs.size(); ++port)
        produced.emplace_back(circuit.outputs()[port].spec.name, schedule.outputs[port]);

      const Forecast expected = forecast(schedule, choice.parameters.setting());
      choice.budget_bits = std::min(choice.budget_bits, schedule.budget_bits);
      choice.seconds += expected.seconds;
      choice.memory_bytes = std::max(choice.memory_bytes, expected.memory_bytes);
    }
    return choice;
  }

  const Request& request_;
  ParameterSpec purpose_;
  const ring::RingShape& shape_;
  double limit_bits_;
};

bool is_allowed(const Request& request, const ring::RingShape& shape) {
  return request.cyclotomic_index.value_or(shape.index) == shape.index &&
         request.ring_dimension.value_or(shape.dimension) == shape.dimension;
}

/// Explains a request that no allowed ring meets.
[[noreturn]] void refuse(const Request& request, const ParameterSpec& purpose,
                         const ring::RingShape& largest) {
  std::string hint = "run fewer rounds or circuits on one encryption, or ask for less security";
  for (const ring::FermatLayout& layout : ring::fermat_layouts())
    if (layout.shape.dimension > largest.dimension && RingSearch(request, purpose, layout.shape).best()) {
      hint = fmt::format("the smallest ring that works is --cyclotomic {} (--ring-dim {})",
                         layout.shape.index, layout.shape.dimension);
      break;
    }
  throw Error(
      ExitCode::bad_input,
      fmt::format(
          "depth {} needs a larger modulus than the {} bits that ring dimension {} allows at {}-bit security",
          purpose.depth, security::max_log2_modulus(largest.dimension, request.security_bits),
          largest.dimension, request.security_bits),
      hint);
}

}  // namespace

Choice search_parameters(const Request& request) {
  if (request.security_bits < 1 || request.security_bits > security::kLevels.back())
    throw Error(ExitCode::bad_input, fmt::format("--security: expected at most {} bits, found {}",
                                                 security::kLevels.back(), request.security_bits));
  const ParameterSpec purpose = describe_purpose(request);

  std::optional<Choice> best;
  const ring::RingShape* largest = nullptr;
  for (const ring::FermatLayout& layout : ring::fermat_layouts()) {
    if (!is_allowed(request, layout.shape)) continue;
    largest = &layout.shape;
    // A ring of twice the size wins only where the last had no room for key switching.
    if (!keep_faster(best, RingSearch(request, purpose, layout.shape).best()) && best) break;
  }
  if (best) return *best;
  if (largest == nullptr) throw Error(ExitCode::bad_input, "there is no such ring", describe_rings());
  refuse(request, purpose, *largest);
}

}  // namespace hetool::plan
