#include "security/estimate.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/error.h"
#include "security/bkz2/distinguishing.h"

namespace hetool::security {
namespace {

/// Narrower errors are nearly always 0.
constexpr double kLeastSigma = 0.25;
constexpr double kGreatestSigma = 1e18;

struct CostName {
  CostModel cost;
  std::string_view flag;
  std::string_view phrase;
};

constexpr std::array<CostName, 3> kCostNames{
    {{CostModel::matzov, "matzov", "MATZOV"},
     {CostModel::core_svp, "core-svp", "core-SVP"},
     {CostModel::core_svp_quantum, "core-svp-quantum", "quantum core-SVP"}}};

const CostName& names_of(CostModel cost) { return *std::ranges::find(kCostNames, cost, &CostName::cost); }

/// NaN is in no range.
template <typename Number>
void require_within(std::string_view flag, Number value, Number low, Number high, const char* hint) {
  if (value >= low && value <= high) return;
  throw Error(ExitCode::bad_input, fmt::format("{}: expected {} to {}, found {}", flag, low, high, value),
              hint);
}

}  // namespace

Model Model::parse(std::string_view model, const std::optional<std::string>& cost) {
  if (model == "bkz2") {
    if (cost)
      throw Error(ExitCode::bad_input,
                  fmt::format("--cost: expected none with --model bkz2, found \"{}\"", *cost),
                  "bkz2 has its own costs; leave out --cost, or use --model modern");
    return {Kind::bkz2};
  }
  if (model != "modern")
    throw Error(ExitCode::bad_input, fmt::format("--model: expected modern or bkz2, found \"{}\"", model),
                "use modern, unless you are comparing with Lepoint and Naehrig (2014)");
  if (!cost) return {};
  for (const CostName& known : kCostNames)
    if (known.flag == *cost) return {Kind::modern, known.cost};
  throw Error(ExitCode::bad_input,
              fmt::format("--cost: expected matzov, core-svp or core-svp-quantum, found \"{}\"", *cost),
              "matzov is the default; the other two are lower bounds");
}

std::string_view Model::name() const { return kind == Kind::bkz2 ? "bkz2" : "modern"; }

std::string_view Model::cost_name() const { return kind == Kind::bkz2 ? "cn13" : names_of(cost).flag; }

std::string Model::description() const {
  return fmt::format("the {} model with {} costs", name(),
                     kind == Kind::bkz2 ? "CN13 enumeration" : names_of(cost).phrase);
}

std::vector<Attack> attacks(const Problem& problem, const Model& model) {
  check_problem(problem);
  if (model.kind == Model::Kind::bkz2) return {bkz2::distinguishing_attack(problem)};
  return modern_attacks(problem, model.cost);
}

double security_bits(const Problem& problem, const Model& model) {
  const std::vector<Attack> all = attacks(problem, model);
  ensure(!all.empty(), "every problem has an attack");
  return std::floor(10 * std::ranges::min(all, {}, &Attack::bits).bits) / 10;
}

double max_log2_modulus(Problem problem, double bits, const Model& model) {
  ensure(bits > 0, "the security asked for is positive");
  problem.log2_modulus = kMinLog2Modulus;
  check_problem(problem);
  const double bound = model.kind == Model::Kind::bkz2
                           ? bkz2::log2_modulus_bound(problem.dimension, problem.sigma, bits)
                           : modern_max_log2_modulus(problem, bits, model.cost);
  return bound < kMinLog2Modulus ? 0 : std::min(bound, kMaxLog2Modulus);
}

void check_problem(const Problem& problem) {
  require_within("--ring-dim", problem.dimension, kMinDimension, kMaxDimension,
                 "give the ring's dimension itself, such as 4096, not its logarithm");
  require_within("--log-q", problem.log2_modulus, kMinLog2Modulus, kMaxLog2Modulus,
                 "give the modulus's length in bits, such as 109, not the modulus");
  require_within("--sigma", problem.sigma, kLeastSigma, kGreatestSigma,
                 "give the errors' standard deviation; the usual one is 3.2");
  if (problem.secret.kind == SecretDistribution::Kind::sparse)
    require_within("--secret sparse:H", problem.secret.weight, std::size_t{1}, problem.dimension,
                   "H counts the nonzero coefficients, so it cannot exceed the dimension");
}

}  // namespace hetool::security
