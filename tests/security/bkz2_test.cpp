#include <array>
#include <cmath>
#include <limits>
#include <numeric>

#include "base/error.h"
#include "security/bkz2/distinguishing.h"
#include "security/bkz2/noise_bounds.h"
#include "security/bkz2/reduction.h"
#include "security/bkz2/simulator.h"
#include "security/estimate.h"
#include "support/catch.h"

using namespace hetool;
using namespace hetool::security;
using namespace hetool::security::bkz2;

namespace {

constexpr Model kBkz2{Model::Kind::bkz2};
/// The columns of Tables 2 and 3 of Lepoint and Naehrig (2014).
constexpr std::array<std::size_t, 5> kDimensions{1024, 2048, 4096, 8192, 16384};

double least_factor(std::size_t dimension, double bits, const ReductionOptions& options = {}) {
  return std::exp2(best_reduction(dimension, bits, options).log2_root_hermite_factor);
}

}  // namespace

TEST_CASE("the simulator keeps the volume, and stops at a fixed point") {
  Profile profile = lll_profile(300);
  CHECK(std::abs(std::exp(log_root_hermite_factor(profile)) - kLllRootHermiteFactor) < 1e-12);
  CHECK(simulate(profile, 80, 3) == 3);
  const double early = log_root_hermite_factor(profile);
  CHECK(simulate(profile, 80, std::numeric_limits<std::uint64_t>::max()) < 1000);
  CHECK(log_root_hermite_factor(profile) < early);
  CHECK(std::abs(std::accumulate(profile.begin(), profile.end(), 0.0)) < 1e-4);
  CHECK(simulate(profile, 80, 10) == 1);
  CHECK(simulate(profile, 50, 10) == 1);
}

TEST_CASE("one block over the whole lattice finds the vector that the Gaussian heuristic predicts") {
  Profile profile = lll_profile(100);
  simulate(profile, 100, 1);
  CHECK(std::abs(profile[0] - (std::lgamma(51) / 100 - std::log(std::acos(-1)) / 2)) < 1e-9);
}

TEST_CASE("the closed form follows the simulator", "[long]") {
  // Far from the fixed point it is rougher, but no best attack stops there.
  for (const std::uint64_t rounds : {10, 100, 1000}) {
    Profile profile = lll_profile(3000);
    simulate(profile, 100, rounds);
    CHECK(std::abs(log_root_hermite_factor(profile) -
                   closed_form_log_root_hermite_factor(3000, 100, rounds)) < (rounds < 1000 ? 3e-4 : 2e-5));
  }
  for (const double bits : {64, 128, 256}) {
    CAPTURE(bits);
    const auto gap = [bits](std::size_t dimension) {
      return std::abs(least_factor(dimension, bits, {.method = Method::simulator}) -
                      least_factor(dimension, bits, {.method = Method::closed_form}));
    };
    CHECK(gap(kMaxSimulatedByDefault + 1) < 1e-4);
    CHECK(gap(5000) < 2e-6);
  }
}

TEST_CASE("the least root Hermite factors are those of Table 1") {
  constexpr std::array<std::size_t, 10> kColumns{1000,  5000,  10000, 15000, 20000,
                                                 25000, 30000, 40000, 50000, 60000};
  // In units of 1e-5 above 1.
  const std::vector<std::pair<double, std::array<int, 10>>> rows{
      {64, {851, 896, 918, 931, 940, 948, 954, 964, 972, 979}},
      {80, {763, 799, 811, 826, 833, 839, 846, 851, 857, 862}},
      {128, {592, 609, 619, 624, 628, 629, 634, 638, 641, 644}}};
  for (const auto& row : rows)
    for (std::size_t i = 0; i < kColumns.size(); ++i) {
      CAPTURE(row.first, kColumns[i]);
      const bool is_outlier = row.first == 80 && kColumns[i] == 10000;
      CHECK(std::abs(1e5 * (least_factor(kColumns[i], row.first) - 1) - row.second[i]) <
            (is_outlier ? 8 : 4));
    }
  CHECK(best_reduction(1000, 80).simulated);
  CHECK(best_reduction(60000, 64).block_size == 89);
}

TEST_CASE("the older costs and coarser block sizes of Figure 2 favour the defender") {
  for (const std::size_t dimension : {1000, 20000, 65000}) {
    CHECK(least_factor(dimension, 80, {.cost = EnumerationCost::cn11}) > least_factor(dimension, 80));
    CHECK(least_factor(dimension, 80, {.block_step = 10}) >= least_factor(dimension, 80));
    CHECK(best_reduction(dimension, 80, {.block_step = 10}).block_size % 10 == 0);
  }
}

TEST_CASE("the largest moduli are those of Table 2") {
  constexpr std::array kPrinted{47.5, 95.4, 192.0, 392.1, 799.6};
  constexpr std::array kLindnerPeikert{40.6, 79.4, 157.0, 312.2, 622.7};
  for (std::size_t i = 0; i < kDimensions.size(); ++i) {
    CAPTURE(kDimensions[i]);
    CHECK(std::abs(max_log2_modulus({kDimensions[i], 0, 8}, 80, kBkz2) - kPrinted[i]) < 1.2);
    CHECK(std::abs(lindner_peikert_log2_modulus_bound(kDimensions[i], 8, 80) - kLindnerPeikert[i]) < 0.1);
  }
}

TEST_CASE("the least moduli are those of Table 3, for FV only with w = 32") {
  struct Row {
    std::size_t depth;
    std::array<double, 5> yashe;
    std::array<double, 5> fv;
  };
  for (const Row& row : {Row{0, {20, 21, 22, 23, 24}, {19, 20, 21, 22, 23}},
                         Row{1, {62, 64, 66, 68, 70}, {40, 43, 46, 49, 52}},
                         Row{10, {265, 286, 306, 326, 346}, {229, 250, 271, 292, 313}},
                         Row{50, {1150, 1250, 1350, 1450, 1550}, {1069, 1170, 1271, 1372, 1473}}})
    for (std::size_t i = 0; i < kDimensions.size(); ++i) {
      CAPTURE(row.depth, kDimensions[i]);
      const auto least = [&](Computation::Scheme scheme, std::size_t word_bits) {
        return std::ceil(min_log2_modulus({scheme, kDimensions[i], row.depth, 2, word_bits, 8}));
      };
      CHECK(std::abs(least(Computation::Scheme::yashe, 32) - row.yashe[i]) <= 1);
      CHECK(least(Computation::Scheme::fv, 5) == row.fv[i]);
      if (row.depth > 0) CHECK(least(Computation::Scheme::fv, 32) >= row.fv[i] + 3);
    }
}

TEST_CASE("bkz2's bits of security invert its largest modulus", "[long]") {
  for (const std::size_t dimension : {std::size_t{256}, std::size_t{1024}, std::size_t{27000}, kMaxDimension})
    for (const double bits : {50.0, 80.5, 260.0}) {
      CAPTURE(dimension, bits);
      const double log2_modulus = max_log2_modulus({dimension}, bits, kBkz2);
      CHECK(security_bits({dimension, log2_modulus}, kBkz2) == bits);
      CHECK(security_bits({dimension, log2_modulus * 1.01}, kBkz2) < bits);
    }
  // The paper's Set Ia, made for 64 bits.
  CHECK(std::floor(security_bits({10500, 570, 8}, kBkz2)) == 64);
  CHECK(max_log2_modulus({64}, 256, kBkz2) == 0);
}

TEST_CASE("bkz2's estimates are finite, and fall with the modulus and rise with the dimension", "[long]") {
  std::array<double, 6> of_smaller_dimension{};
  for (std::size_t dimension = kMinDimension; dimension <= kMaxDimension; dimension *= 4) {
    double previous = kMaxBits;
    std::size_t column = 0;
    for (const double log2_modulus : {kMinLog2Modulus, 14.0, 100.0, 900.0, 20000.0, kMaxLog2Modulus}) {
      CAPTURE(dimension, log2_modulus);
      const Attack attack = distinguishing_attack({dimension, log2_modulus});
      CHECK(attack.bits <= previous);
      CHECK(attack.bits >= of_smaller_dimension[column]);
      CHECK(attack.block_size < attack.choices.at(0).second);
      previous = of_smaller_dimension[column++] = attack.bits;
    }
    CHECK(previous == 0);
  }
  CHECK(distinguishing_attack({1024, 10, 1e18}).bits == kMaxBits);
}

TEST_CASE("models are named, and problems outside their ranges refused") {
  CHECK(Model::parse("modern", {}).description() == "the modern model with MATZOV costs");
  CHECK(Model::parse("modern", "core-svp-quantum").cost == CostModel::core_svp_quantum);
  CHECK(Model::parse("bkz2", {}).kind == Model::Kind::bkz2);
  CHECK_THROWS_AS(Model::parse("bkz2", "matzov"), Error);
  CHECK_THROWS_AS(Model::parse("modern", "cn13"), Error);
  CHECK_THROWS_AS(Model::parse("", {}), Error);

  const double nan = std::numeric_limits<double>::quiet_NaN();
  CHECK_NOTHROW(check_problem({64, 2, 3.2, SecretDistribution::parse("sparse:64")}));
  for (const Problem& problem : {Problem{63, 30}, Problem{kMaxDimension + 1, 30}, Problem{1024, 1},
                                 Problem{1024, nan}, Problem{1024, 30, 0}, Problem{1024, 30, nan},
                                 Problem{64, 30, 3.2, SecretDistribution::parse("sparse:65")}})
    CHECK_THROWS_AS(check_problem(problem), Error);
}
