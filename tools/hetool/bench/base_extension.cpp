#include "bench/base_extension.h"

#include <algorithm>
#include <iterator>

#include "base/random.h"
#include "rns/conversion_tables.h"
#include "rns/poly.h"
#include "rns/primes.h"
#include "runtime/speed.h"

namespace hetool::bench {
namespace {

using rns::BaseConverter;

constexpr std::size_t kDimension = 8192;
/// The methods take turns, so that a slow spell of the machine falls on all of them.
constexpr std::size_t kTurns = 5;
constexpr double kTurnSeconds = 0.015;

struct Size {
  std::size_t primes;
  int bits;
  std::vector<std::size_t> columns;
};

std::string method_name(std::size_t columns) {
  if (columns == BaseConverter::kFastest) return "fastest";
  return columns == BaseConverter::kFlat ? "flat" : "hierarchical";
}

rns::Poly draw_poly(const rns::Basis& basis) {
  rns::Poly poly(basis, kDimension);
  SeedExpander random({}, 0);
  for (const rns::Modulus& prime : basis) {
    random.fill(poly.limb(prime));
    for (Word& residue : poly.limb(prime)) residue %= prime.value;
  }
  return poly;
}

rns::Poly extend_with_gmp(const rns::Poly& x, const rns::Basis& to) {
  const mpz_class product = x.basis().product();
  std::vector<mpz_class> sums(kDimension);
  for (const rns::Modulus& prime : x.basis()) {
    const mpz_class cofactor = product / prime.value;
    const Word scale = prime.inverse(rns::residue(cofactor, prime));
    const std::span<const Word> limb = x.limb(prime);
    for (std::size_t i = 0; i < kDimension; ++i) sums[i] += cofactor * prime.multiply(limb[i], scale);
  }
  rns::Poly result(to, kDimension);
  for (const rns::Modulus& prime : to)
    std::ranges::transform(sums, result.limb(prime).begin(),
                           [&](const mpz_class& sum) { return rns::residue(sum, prime); });
  return result;
}

class ExtensionBenchmark {
 public:
  ExtensionBenchmark(const Size& size, const kernels::Backend& preferred)
      : backend_(size.bits > kernels::kMaxPrimeBits ? &kernels::kScalarWideBackend : &preferred),
        from_(rns::largest_primes(size.primes, 2 * kDimension, {}, size.bits)),
        to_(rns::largest_primes(size.primes, 2 * kDimension, from_, size.bits)),
        x_(draw_poly(from_)),
        expected_(extend_with_gmp(x_, to_)) {
    add_method(BaseConverter::kFlat);
    for (const std::size_t columns : size.columns) add_method(columns);
    add_method(BaseConverter::kFastest);
  }

  std::vector<Timing> run() && {
    for (std::size_t turn = 0; turn < kTurns; ++turn)
      for (Method& method : methods_) method.samples.push_back(sample(method));
    std::vector<Timing> timings;
    timings.reserve(methods_.size());
    for (Method& method : methods_) timings.push_back(summarise(method));
    return timings;
  }

 private:
  struct Method {
    std::string name;
    BaseConverter converter;
    std::vector<runtime::Sample> samples;
  };

  void add_method(std::size_t columns) {
    methods_.push_back(
        {method_name(columns),
         BaseConverter::extension(*backend_, from_, to_, 1, rns::Remainder::uncorrected, columns)});
  }

  [[nodiscard]] runtime::Sample sample(const Method& method) const {
    rns::Poly result(to_, kDimension);
    // A pooled buffer may still hold the last method's result.
    result.wipe();
    std::vector<const Word*> in;
    std::vector<Word*> out;
    for (const rns::Modulus& prime : from_) in.push_back(x_.limb(prime).data());
    for (const rns::Modulus& prime : to_) out.push_back(result.limb(prime).data());
    const runtime::Sample time =
        runtime::sample_time([&] { method.converter.convert(in, out, kDimension); }, kTurnSeconds);
    for (const rns::Modulus& prime : to_)
      if (!std::ranges::equal(result.limb(prime), expected_.limb(prime)))
        throw Error(ExitCode::wrong_result, "bench: the " + method.name + " extension gave a wrong result");
    return time;
  }

  [[nodiscard]] Timing summarise(Method& method) const {
    std::ranges::sort(method.samples, {}, &runtime::Sample::seconds);
    runtime::Sample middle = method.samples[kTurns / 2];
    middle.runs = 0;
    for (const runtime::Sample& turn : method.samples) middle.runs += turn.runs;
    const BaseConverter::Tables& tables = method.converter.tables();
    return {.name = method.name,
            .sample = middle,
            .ring_dimension = kDimension,
            .log2_modulus = from_.log2() + to_.log2(),
            .backend = backend_,
            .figures = {{"primes", static_cast<double>(from_.size())},
                        {"prime_bits", from_[0].bits()},
                        {"columns", static_cast<double>(tables.columns())},
                        {"constant_bits", static_cast<double>(tables.constant_bits())},
                        {"table_bytes", static_cast<double>(tables.bytes())}}};
  }

  const kernels::Backend* backend_;
  rns::Basis from_;
  rns::Basis to_;
  rns::Poly x_;
  rns::Poly expected_;
  std::vector<Method> methods_;
};

}  // namespace

std::vector<Timing> time_base_extension(const kernels::Backend& backend) {
  // The paper's Table I, then its Figure 1, then the engine's usual primes.
  const std::vector<Size> sizes{{12, 62, {2, 3, 4, 6}},
                                {26, 30, {2, 13}},
                                {25, 62, {5}},
                                {53, 30, {9}},
                                {54, 30, {2, 3, 6, 9, 18, 27}},
                                {56, 29, {2, 4, 7, 8, 14, 28}},
                                {16, kernels::kMaxPrimeBits, {2, 4}}};
  std::vector<Timing> timings;
  for (const Size& size : sizes)
    std::ranges::move(ExtensionBenchmark(size, backend).run(), std::back_inserter(timings));
  return timings;
}

}  // namespace hetool::bench
