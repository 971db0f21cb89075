#include "ring/power_of_two/negacyclic_tables.h"

#include "base/error.h"
#include "kernels/multiplier.h"
#include "ring/bit_reversal.h"
#include "rns/primes.h"

namespace hetool::ring {
namespace {

constexpr std::size_t kLeaf = kernels::kNegacyclicLeaf;

}  // namespace

Buffer NegacyclicTables::twiddles_by_node(std::size_t length, const kernels::Modulus& prime) {
  const Word psi = rns::root_of_unity(prime, 2 * length);
  Buffer buffer(length);
  const std::span<Word> twiddles = buffer.words();
  twiddles[0] = 1;
  for (std::size_t known = 1; known < length; known *= 2) {
    const kernels::Multiplier step(prime.power(psi, length / (2 * known)), prime.value);
    for (std::size_t node = 0; node < known; ++node) twiddles[known + node] = step.times(twiddles[node]);
  }
  return buffer;
}

NegacyclicTables::NegacyclicTables(std::size_t length, const kernels::Modulus& prime,
                                   const kernels::Backend& backend)
    : NegacyclicTables(twiddles_by_node(length, prime), prime, backend) {}

NegacyclicTables::NegacyclicTables(const Buffer& by_node, const kernels::Modulus& prime,
                                   const kernels::Backend& backend)
    : prime_(prime),
      lanes_(backend.lanes),
      leaves_(by_node.words().size() / kLeaf),
      leaf_twiddles_(by_node.words().size() * backend.leaf_words) {
  const std::span<const Word> twiddles = by_node.words();
  const std::size_t length = twiddles.size();
  ensure(std::has_single_bit(length) && length >> kernels::kMinNegacyclicLayers != 0 &&
             (length - 1) >> kernels::kMaxNegacyclicLayers == 0,
         "the kernels have an NTT of this length");
  twiddles_.reserve(leaves_);
  for (const Word twiddle : twiddles.first(leaves_)) twiddles_.push_back(backend.factor(prime, twiddle));

  for (std::size_t leaf = 0; leaf < leaves_; ++leaf) {
    Word* entry = &leaf_twiddles_.words()[in_lanes(leaf, 0, (kLeaf - 1) * backend.leaf_words)];
    for (std::size_t groups = 1; groups < kLeaf; groups *= 2)
      for (std::size_t group = 0; group < groups; ++group, entry += lanes_ * backend.leaf_words) {
        const Word twiddle = twiddles[(leaves_ + leaf) * groups + group];
        if (backend.leaf_words == 1) {
          *entry = backend.weight(prime, twiddle);
        } else {
          const kernels::Factor factor = backend.factor(prime, twiddle);
          entry[0] = factor.value;
          entry[lanes_] = factor.quotient;
        }
      }
  }

  const Word scale = prime.multiply(prime.inverse(length), prime.power(2, backend.montgomery_bits));
  scale_ = backend.factor(prime, scale);
  scaled_root_twiddle_ = backend.factor(prime, prime.multiply(scale, twiddles[1]));
  const Word half_scale = prime.multiply(scale, (prime.value + 1) / 2);
  half_scale_ = backend.factor(prime, half_scale);
  half_scaled_root_twiddle_ = backend.factor(prime, prime.multiply(half_scale, twiddles[1]));
}

std::size_t NegacyclicTables::in_lanes(std::size_t leaf, std::size_t entry, std::size_t entries) const {
  const std::size_t lane = leaf & (lanes_ - 1);
  return (leaf - lane) * entries + entry * lanes_ + (2 * leaf < leaves_ ? lane : lanes_ - 1 - lane);
}

kernels::NegacyclicPlan NegacyclicTables::plan(kernels::Upcoming upcoming) const {
  return {prime_,  leaves_, twiddles_.data(), leaf_twiddles_.words().data(), scale_, scaled_root_twiddle_,
          upcoming};
}

kernels::NegacyclicPlan NegacyclicTables::halving_plan() const {
  kernels::NegacyclicPlan halving = plan();
  halving.scale = half_scale_;
  halving.scaled_root_twiddle = half_scaled_root_twiddle_;
  return halving;
}

std::size_t NegacyclicTables::position(std::size_t exponent) const {
  const std::size_t in_tree = bit_reversed(exponent / 2, leaves_ * kLeaf);
  return in_lanes(in_tree / kLeaf, in_tree % kLeaf, kLeaf);
}

}  // namespace hetool::ring
