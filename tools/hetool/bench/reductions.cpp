#include "bench/reductions.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <functional>
#include <numeric>

#include "ring/catalogue.h"
#include "ring/fermat/fermat_layout.h"
#include "ring/padded/padded_ring.h"
#include "ring/padded/sparse_multiple.h"
#include "ring/samplers.h"
#include "rns/primes.h"

namespace hetool::bench {
namespace {

using ring::Poly;
using ring::Reduction;

constexpr std::array<std::size_t, 6> kIndices{3855, 4369, 13107, 21845, 32767, 65535};
/// The first of them warm the caches.
constexpr std::size_t kRunsPerTurn = 8;
constexpr std::size_t kWarmingRuns = 2;

/// A reduction overwrites its input, so each run has a preparation that is not timed.
struct Contestant {
  std::string name;
  /// The position of the contestant that its speed-up is over.
  std::size_t baseline = 0;
  std::function<void()> prepare;
  std::function<void()> work;
  std::function<bool()> is_right;
  std::vector<double> times;

  void take_turn() {
    for (std::size_t run = 0; run < kRunsPerTurn; ++run) {
      prepare();
      const auto start = std::chrono::steady_clock::now();
      work();
      const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
      if (run >= kWarmingRuns) times.push_back(taken.count());
    }
    if (times.size() == kRunsPerTurn - kWarmingRuns && !is_right())
      throw Error(ExitCode::wrong_result, "bench: " + name + " gave a wrong result");
  }

  [[nodiscard]] runtime::Sample sample() const { return runtime::Sample::of(times); }
};

/// The contestants of one ring and back end take turns, so that a change in the machine's load meets them
/// all. The prime has a root of Phi_m, where each result must be the product of its factors.
class Contest {
 public:
  Contest(std::size_t index, const kernels::Backend& backend, int bits)
      : backend_(&backend),
        barrett_(ring::shape_of(index, Reduction::barrett), backend),
        sparse_(ring::shape_of(index, Reduction::montgomery), backend),
        basis_(rns::largest_primes(1, index * shape().prime_step, {}, bits)),
        factors_{ring::expand_uniform(public_seed(), basis_, shape().length()),
                 ring::expand_uniform(public_seed(), basis_, shape().length())},
        operands_{barrett_.to_operand(copy_of(factors_[0])), barrett_.to_operand(copy_of(factors_[1]))},
        product_(shape().prime_step),
        result_(basis_, shape().length()),
        power_exponents_(shape().dimension) {
    std::iota(power_exponents_.begin(), power_exponents_.end(), 0);
    const Word root = rns::root_of_unity(prime(), index);
    for (Word power = 1; powers_.size() < index; power = prime().multiply(power, root))
      powers_.push_back(power);
  }

  void run(std::vector<Timing>& timings) {
    const Word montgomery_factor = prime().add(1, powers_[shape().prime_step / 2 % shape().index]);
    enter_reduction("barrett", barrett_, 1);
    enter_reduction("sparse", sparse_, 1);
    enter_reduction("montgomery", sparse_.montgomery(), montgomery_factor);
    const std::size_t baseline = contestants_.size();
    enter_product("barrett", baseline, barrett_, power_exponents_, 1);
    enter_product("sparse", baseline, sparse_, power_exponents_, 1);
    enter_product("montgomery", baseline, sparse_.montgomery(), power_exponents_, montgomery_factor);
    if (const auto* layout = ring::find_fermat_layout(shape().index);
        layout != nullptr && !prime().is_wide()) {
      tensor_ = ring::make_ring(layout->shape, *backend_);
      enter_product("tensor", baseline, *tensor_, layout->exponents(), 1);
    }

    const auto end = std::chrono::steady_clock::now() + std::chrono::duration<double>(kSampleSeconds);
    do {
      for (Contestant& contestant : contestants_) contestant.take_turn();
    } while (std::chrono::steady_clock::now() < end);
    for (const Contestant& contestant : contestants_) timings.push_back(report(contestant));
  }

 private:
  [[nodiscard]] const ring::RingShape& shape() const { return barrett_.shape(); }
  [[nodiscard]] const kernels::Modulus& prime() const { return basis_[0]; }
  [[nodiscard]] Poly copy_of(const Poly& x) const { return barrett_.arithmetic().sum({&x}, basis_); }

  /// `exponents` are those of the basis, and `divisor` is the value of what the product is divided by.
  [[nodiscard]] bool is_product(const std::vector<Word>& exponents, Word divisor) const {
    const auto at_root = [&](const Poly& x) {
      const std::span<const Word> limb = x.limb(prime());
      Word value = 0;
      for (std::size_t i = 0; i < exponents.size(); ++i)
        value = prime().add(value, prime().multiply(limb[i], powers_[exponents[i]]));
      return value;
    };
    return prime().multiply(at_root(result_), divisor) ==
           prime().multiply(at_root(factors_[0]), at_root(factors_[1]));
  }

  void enter_reduction(const std::string& method, const ring::PaddedRing& ring, Word divisor) {
    const kernels::OperandPair pair{operands_[0].limb(prime()).data(), operands_[1].limb(prime()).data()};
    const ring::Reducer* reducer = &ring.reducer(prime());
    contestants_.push_back({.name = "reduce_" + method,
                            .prepare =
                                [this, pair] {
                                  backend_->multiply_accumulate(prime(), {&pair, 1}, product_.words());
                                },
                            .work =
                                [this, reducer] {
                                  reducer->reduce(product_.words(),
                                                  result_.limb(prime()).first(shape().dimension));
                                },
                            .is_right = [this, divisor] { return is_product(power_exponents_, divisor); }});
  }

  void enter_product(const std::string& method, std::size_t baseline, const ring::Ring& ring,
                     const std::vector<Word>& exponents, Word divisor) {
    contestants_.push_back(
        {.name = "product_" + method,
         .baseline = baseline,
         .prepare =
             [this] {
               inputs_ = {copy_of(factors_[0]), copy_of(factors_[1])};
             },
         .work =
             [this, &ring] {
               result_ = ring.multiply(ring.to_operand(std::move(inputs_[0])),
                                       ring.to_operand(std::move(inputs_[1])), basis_);
             },
         .is_right = [this, exponents, divisor] { return is_product(exponents, divisor); }});
  }

  [[nodiscard]] Timing report(const Contestant& contestant) const {
    Timing timing{contestant.name, contestant.sample(), shape().dimension,
                  std::log2(static_cast<double>(prime().value)), backend_};
    const auto add = [&timing](const char* name, std::size_t value) {
      timing.figures[name] = static_cast<double>(value);
    };
    add("index", shape().index);
    timing.figures["speed_up"] =
        std::round(100 * contestants_[contestant.baseline].sample().seconds / timing.sample.seconds) / 100;
    if (contestant.name == "reduce_barrett") {
      add("slots", ring::slot_count(shape(), 2));
      add("transform_length", shape().prime_step);
    } else if (contestant.name == "reduce_sparse") {
      const ring::SparseMultiple multiple = ring::sparse_multiples(shape().index).back();
      add("inner_index", multiple.inner_index);
      add("degree", multiple.degree());
      add("weight", multiple.weight());
    }
    return timing;
  }

  const kernels::Backend* backend_;
  ring::PaddedRing barrett_;
  ring::PaddedRing sparse_;
  std::unique_ptr<ring::Ring> tensor_;
  rns::Basis basis_;
  std::array<Poly, 2> factors_;
  /// All padded rings of one index have the same operands.
  std::array<ring::Operand, 2> operands_;
  std::array<Poly, 2> inputs_;
  Buffer product_;
  Poly result_;
  std::vector<Word> power_exponents_;
  /// The powers of the root.
  std::vector<Word> powers_;
  std::vector<Contestant> contestants_;
};

}  // namespace

std::vector<Timing> time_reductions(const kernels::Backend& backend) {
  std::vector<Timing> timings;
  for (const std::size_t index : kIndices) Contest(index, backend, kernels::kMaxPrimeBits).run(timings);
  for (const std::size_t index : kIndices)
    Contest(index, kernels::kScalarWideBackend, kernels::kMaxWidePrimeBits).run(timings);
  return timings;
}

}  // namespace hetool::bench
