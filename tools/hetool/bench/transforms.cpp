#include "bench/transforms.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <chrono>
#include <cmath>
#include <functional>
#include <numeric>

#include "ring/catalogue.h"
#include "ring/fermat/tensor_tables.h"
#include "ring/power_of_two/negacyclic_tables.h"
#include "ring/samplers.h"
#include "ring/split/split_tables.h"
#include "rns/primes.h"

namespace hetool::bench {
namespace {

using kernels::Modulus;
using Clock = std::chrono::steady_clock;
using Kernel = std::function<void(std::span<Word>)>;

constexpr std::array<std::size_t, 5> kUsualDimensions{4096, 8192, 16384, 32768, 65536};
constexpr std::array kPrimeBits{50, 60};
constexpr std::size_t kTensorIndex = 65535;
constexpr std::chrono::milliseconds kTransformSample{100};
constexpr std::size_t kEmptyReadings = 101;

/// Both directions, for a ring with the basis zeta^exponents[i], where zeta has the order `index`. In a split
/// ring each element of the basis is the sum of its `conjugates` by doubling.
struct Transform {
  std::string name_prefix;
  const kernels::Backend* backend;
  Modulus prime;
  std::size_t index;
  std::vector<Word> exponents;
  Kernel forward;
  Kernel inverse;
  std::size_t conjugates = 1;
};

double seconds_of(const Kernel& kernel, std::span<Word> values) {
  const Clock::time_point start = Clock::now();
  kernel(values);
  return std::chrono::duration<double>(Clock::now() - start).count();
}

/// A kernel's output is no valid input for it, so `recode` runs between calls, untimed and within the same
/// array. Each call then needs a clock reading of its own, whose cost is taken off.
runtime::Sample sample_kernel(const Kernel& kernel, const Kernel& recode, std::span<Word> values) {
  std::vector<double> times(kEmptyReadings);
  for (double& time : times) time = seconds_of([](std::span<Word> /*values*/) {}, values);
  const double reading = std::ranges::min(times);

  times.clear();
  const Clock::time_point end = Clock::now() + kTransformSample;
  do {
    times.push_back(seconds_of(kernel, values) - reading);
    recode(values);
  } while (Clock::now() < end);
  return runtime::Sample::of(std::move(times));
}

/// The schoolbook product modulo X^index - 1, brought back to the basis.
std::vector<Word> multiply_directly(const Transform& transform, std::span<const Word> sparse,
                                    std::span<const Word> dense) {
  const Modulus& prime = transform.prime;
  const std::size_t index = transform.index;
  std::vector<Word> terms(index);
  for (std::size_t i = 0; i < sparse.size(); ++i)
    for (std::size_t j = 0; sparse[i] != 0 && j < dense.size(); ++j) {
      Word& term = terms[(transform.exponents[i] + transform.exponents[j]) % index];
      term = prime.add(term, prime.multiply(sparse[i], dense[j]));
    }

  // For each prime p of the index, p powers that are index / p apart sum to zero, and the basis leaves out
  // one.
  for (const Word p : rns::prime_factors(index))
    for (std::size_t power = 0; power < index; ++power) {
      const bool is_left_out = p == 2 ? power >= index / 2 : power % p == 0;
      for (std::size_t k = 1; is_left_out && k < p; ++k) {
        Word& other = terms[(power + k * (index / p)) % index];
        other = prime.subtract(other, terms[power]);
      }
    }

  std::vector<Word> product(dense.size());
  std::ranges::transform(transform.exponents, product.begin(), [&](Word power) { return terms[power]; });
  return product;
}

/// The value at one root of unity. A split ring's index is too large for the schoolbook.
Word value_at_root(const Transform& transform, std::span<const Word> coefficients) {
  const Modulus& prime = transform.prime;
  const Word root = rns::root_of_unity(prime, transform.index);
  Word total = 0;
  for (std::size_t i = 0; i < coefficients.size(); ++i) {
    Word power = coefficients[i] == 0 ? 0 : prime.power(root, transform.exponents[i]);
    for (std::size_t r = 0; r < transform.conjugates && power != 0; ++r, power = prime.multiply(power, power))
      total = prime.add(total, prime.multiply(power, coefficients[i]));
  }
  return total;
}

/// Multiplies the canonical `values` by three terms, in place.
void check_product(const Transform& transform, std::span<Word> values) {
  Buffer factor(values.size());
  const std::span<Word> sparse = factor.words();
  std::ranges::fill(sparse, 0);
  for (const std::size_t position : {std::size_t{1}, values.size() / 3, values.size() - 1})
    sparse[position] = transform.prime.value / 3 + position;
  const bool is_split = transform.conjugates > 1;
  const std::vector<Word> expected =
      is_split ? std::vector{transform.prime.multiply(value_at_root(transform, sparse),
                                                      value_at_root(transform, values))}
               : multiply_directly(transform, sparse, values);

  transform.forward(sparse);
  transform.forward(values);
  const kernels::OperandPair pair{sparse.data(), values.data()};
  transform.backend->multiply_accumulate(transform.prime, {&pair, 1}, values);
  transform.inverse(values);
  if (is_split ? value_at_root(transform, values) != expected[0] : !std::ranges::equal(values, expected))
    throw Error(ExitCode::wrong_result,
                fmt::format("bench: {0}forward and {0}inverse gave a wrong product", transform.name_prefix));
}

void time_transform(const Transform& transform, std::vector<Timing>& timings) {
  const Modulus& prime = transform.prime;
  const kernels::Backend& backend = *transform.backend;
  rns::Poly poly = ring::expand_uniform(public_seed(), rns::Basis({prime}), transform.exponents.size());
  const std::span<Word> values = poly.limb(prime);
  const Kernel from_operand = [&](std::span<Word> words) { backend.operand_to_canonical(prime, words); };
  const Kernel to_product = [&](std::span<Word> words) { backend.canonical_to_product(prime, words); };
  const auto record = [&](const std::string& direction, const runtime::Sample& sample) {
    timings.push_back({transform.name_prefix + direction,
                       sample,
                       values.size(),
                       std::log2(static_cast<double>(prime.value)),
                       &backend,
                       {{"prime_bits", prime.bits()}}});
  };

  record("forward", sample_kernel(transform.forward, from_operand, values));
  to_product(values);
  record("inverse", sample_kernel(transform.inverse, to_product, values));
  transform.inverse(values);
  check_product(transform, values);
}

void time_negacyclic(std::size_t dimension, int bits, const kernels::Backend& preferred,
                     std::vector<Timing>& timings) {
  const Modulus prime = rns::largest_primes(1, 2 * dimension, {}, bits)[0];
  const kernels::Backend& backend = prime.is_wide() ? kernels::wide_backend(preferred) : preferred;
  const ring::NegacyclicTables tables(dimension, prime, backend);
  const kernels::NegacyclicPlan plan = tables.plan();
  std::vector<Word> exponents(dimension);
  std::iota(exponents.begin(), exponents.end(), 0);
  time_transform({"", &backend, prime, 2 * dimension, std::move(exponents),
                  [&](std::span<Word> values) { backend.negacyclic_forward(plan, values); },
                  [&](std::span<Word> values) { backend.negacyclic_inverse(plan, values); }},
                 timings);
}

void time_tensor(const ring::FermatLayout& layout, const kernels::Backend& backend,
                 std::vector<Timing>& timings) {
  const Modulus prime = rns::largest_primes(1, layout.shape.prime_step)[0];
  const ring::TensorTables tables(layout, prime, backend);
  const kernels::TensorPlan forward = tables.forward_plan();
  const kernels::TensorPlan inverse = tables.inverse_plan();
  time_transform({"tensor_", &backend, prime, layout.shape.index, layout.exponents(),
                  [&](std::span<Word> values) { backend.tensor_forward(forward, values); },
                  [&](std::span<Word> values) { backend.tensor_inverse(inverse, values); }},
                 timings);
}

void time_split(const ring::SplitLayout& layout, const kernels::Backend& backend,
                std::vector<Timing>& timings) {
  const Modulus prime = rns::largest_primes(1, layout.shape.prime_step)[0];
  const ring::SplitTables tables(layout, prime, backend);
  std::vector<Word> exponents;
  while (exponents.size() < layout.shape.dimension) exponents.push_back(layout.exponent(exponents.size()));
  time_transform({"split_", &backend, prime, layout.shape.index, std::move(exponents),
                  [&](std::span<Word> values) {
                    backend.tensor_forward(tables.plan(ring::SplitTables::evaluate), values);
                  },
                  [&](std::span<Word> values) {
                    backend.tensor_inverse(tables.plan(ring::SplitTables::interpolate), values);
                  },
                  ring::kOrderOfTwo},
                 timings);
}

void require_transform(std::size_t dimension) {
  constexpr std::size_t kLeast = std::size_t{1} << kernels::kMinNegacyclicLayers;
  constexpr std::size_t kMost = std::size_t{1} << kernels::kMaxNegacyclicLayers;
  if (!std::has_single_bit(dimension) || dimension < kLeast || dimension > kMost)
    throw Error(
        ExitCode::bad_input,
        fmt::format("--ring-dim: expected a power of two from {} to {}, found {}", kLeast, kMost, dimension));
}

}  // namespace

std::vector<Timing> time_transforms(std::optional<std::size_t> dimension, const kernels::Backend& backend) {
  std::vector<std::size_t> dimensions(kUsualDimensions.begin(), kUsualDimensions.end());
  if (dimension) {
    require_transform(*dimension);
    dimensions = {*dimension};
  }
  std::vector<Timing> timings;
  for (const int bits : kPrimeBits)
    for (const std::size_t length : dimensions) time_negacyclic(length, bits, backend, timings);
  const ring::FermatLayout& layout = *ring::find_fermat_layout(kTensorIndex);
  if (std::ranges::count(dimensions, layout.shape.dimension) != 0) time_tensor(layout, backend, timings);
  for (const ring::RingShape& shape : ring::split_rings())
    if (std::ranges::count(dimensions, shape.dimension) != 0)
      time_split(ring::SplitLayout(shape.index), backend, timings);
  return timings;
}

}  // namespace hetool::bench
