#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "kernels/modulus.h"

/// Word-size modular arithmetic on arrays.
///
/// Arrays come in three forms. *Canonical* residues lie in [0, q) and are the same on every back end.
/// *Operands* and *products* are in a back end's private encoding and order: operands go into
/// `multiply_accumulate`, and its products go into an inverse transform.
/// No kernel branches on, or indexes by, the values in an array.
namespace hetool::kernels {

/// Every array's length is a multiple of this.
constexpr std::size_t kBlockWords = 64;

/// A constant with its precomputed quotient, from `Backend::factor`.
struct Factor {
  Word value = 0;
  Word quotient = 0;
};

/// Canonical values (of any modulus) times a constant from `Backend::weight`.
struct WeightedArray {
  const Word* values;
  Word weight;
};

struct OperandPair {
  const Word* left;
  const Word* right;
};

/// A few arrays, as long as a transform's own, that its caller will read or write next.
using Upcoming = std::span<const Word* const>;

/// Residues that are `words` plus `offset`, where each such sum is below 2 q.
struct Shifted {
  const Word* words = nullptr;
  Word offset = 0;
};

/// In kernels/conversion.h.
struct Conversion;

/// The axes of a tensor transform, named by their Fermat primes. Those of a split ring follow from its
/// length.
enum class TensorAxes { p3_5_257, p17_257, p3_17_257, p5_17_257, p3_5_17_257, p65537, p3_65537, periods };

/// One direction of a tensor transform modulo one prime.
struct TensorPlan {
  Modulus modulus;
  TensorAxes axes;
  /// Of a cyclic NTT, in tree order: 128 of them, or in a split ring one for each 16 coefficients.
  const Factor* twiddles;
  /// Rings with the axis 257: three factors for each pair of points of the small axes, and of that axis.
  const Factor* small_middle;
  const Factor* large_middle;
  /// Rings with the axis 65537: weights for the point 256 a + b, at (a / lanes, b, a % lanes).
  const Word* twist;
  /// Split rings have only this: the weights of each leaf, at (leaf / lanes, weight, leaf % lanes).
  const Word* spectrum;
  Upcoming upcoming;
};

/// A split ring has 2^layers coefficients, which lie along a long axis and, within that, a short one.
constexpr std::size_t kMinSplitLayers = 12;
constexpr std::size_t kMaxSplitLayers = 17;
constexpr std::size_t short_axis_layers(std::size_t layers) {
  return layers < 14 ? 0 : layers == 14 ? 1 : layers - 14;
}

/// A leaf of eight points has the twiddles of its nodes on the long axis, and then eight of the diagonal.
constexpr std::size_t split_leaf_weights(std::size_t short_layers) { return (8 >> short_layers) - 1 + 8; }

/// A negacyclic NTT has a length of 2^layers. Its last layers work within leaves of this many words.
constexpr std::size_t kMinNegacyclicLayers = 10;
constexpr std::size_t kMaxNegacyclicLayers = 17;
constexpr std::size_t kNegacyclicLeaf = 8;

/// Both directions of the NTT modulo X^n + 1 and one prime.
struct NegacyclicPlan {
  Modulus modulus;
  std::size_t leaves;
  /// For each node above the leaves. The root is node 1, and node k has the children 2 k and 2 k + 1.
  const Factor* twiddles;
  /// For the seven nodes of each leaf, at (leaf / lanes, node, word, lane). The lane is leaf % lanes, counted
  /// from the other end in the second half of the leaves.
  const Word* leaf_twiddles;
  /// What the inverse multiplies by, alone and times the root's twiddle.
  Factor scale;
  Factor scaled_root_twiddle;
  Upcoming upcoming;
  /// If it has words, the forward transform reads them in place of its own array.
  Shifted source;
};

/// The kernels of one instruction set. An output may be the same array as an input.
struct Backend {
  const char* name;
  /// The vector width of its transforms.
  std::size_t lanes;
  /// A leaf's twiddle is one weight, or the two words of a factor.
  std::size_t leaf_words;
  int prime_bits;
  /// `multiply_accumulate` divides by 2^montgomery_bits, which an inverse plan must undo.
  int montgomery_bits;

  Factor (*factor)(const Modulus&, Word constant);
  Word (*weight)(const Modulus&, Word constant);

  /// Canonical to canonical. `add` takes at least one term, and `combine` adds a canonical constant.
  void (*add)(const Modulus&, std::span<const Word* const> terms, std::span<Word> out);
  void (*combine)(const Modulus&, std::span<const WeightedArray> terms, Word constant, std::span<Word> out);
  /// Positions `begin` to `end` of each array.
  void (*convert)(const Conversion&, std::size_t begin, std::size_t end);
  /// Its first half alone: `out` gets each digit y_j, and then the overflow.
  void (*split)(const Conversion&, std::size_t begin, std::size_t end);

  /// Canonical to operand, operands to product, product to canonical.
  void (*tensor_forward)(const TensorPlan&, std::span<Word> values);
  void (*negacyclic_forward)(const NegacyclicPlan&, std::span<Word> values);
  void (*multiply_accumulate)(const Modulus&, std::span<const OperandPair> pairs, std::span<Word> out);
  /// The same onto a product that `out` already holds.
  void (*accumulate_further)(const Modulus&, std::span<const OperandPair> pairs, std::span<Word> out);
  /// Two operands to an operand, as Karatsuba's method needs.
  void (*add_operands)(const Modulus&, const OperandPair& terms, std::span<Word> out);
  void (*tensor_inverse)(const TensorPlan&, std::span<Word> values);
  void (*negacyclic_inverse)(const NegacyclicPlan&, std::span<Word> values);

  /// To read or set transformed values, in place and in their private order.
  void (*operand_to_canonical)(const Modulus&, std::span<Word> values);
  void (*canonical_to_product)(const Modulus&, std::span<Word> values);

  /// The steps of a polynomial reduction. These three are canonical to canonical, and take any length.
  void (*add_two)(const Modulus&, const Word* left, const Word* right, std::span<Word> out);
  void (*subtract)(const Modulus&, const Word* left, const Word* right, std::span<Word> out);
  /// (x, y) becomes (x + y, x - y).
  void (*add_and_subtract)(const Modulus&, std::span<Word> x, std::span<Word> y);
  /// Multiplies each value of an operand or a product by its own constant from `weight`, and adds the product
  /// `addend` unless that is null. The result is a product.
  void (*weigh)(const Modulus&, const Word* weights, const Word* addend, std::span<Word> values);

  /// Replaces each value by the count of thresholds above it. All are below 2^63, and the length is a
  /// multiple of kBlockWords.
  void (*count_above)(std::span<const Word> thresholds, std::span<Word> values);
};

extern const Backend kPortableBackend;
extern const Backend kAvx2Backend;
extern const Backend kAvx512Backend;
/// Those for primes of more than kMaxPrimeBits have no tensor transforms.
extern const Backend kScalarWideBackend;
[[nodiscard]] const Backend& avx512_wide_backend();

/// The one for such primes that needs no more of the CPU than `narrow` does.
[[nodiscard]] const Backend& wide_backend(const Backend& narrow);

/// The back ends that this CPU can run, slowest first.
[[nodiscard]] std::vector<const Backend*> supported_backends();

/// The back end that HETOOL_SIMD names, or else the fastest.
[[nodiscard]] const Backend& default_backend();

}  // namespace hetool::kernels
