#pragma once

#include <cstring>

#include "kernels/backend.h"
#include "kernels/generic/unroll.h"

namespace hetool::kernels {

/// Lazy arithmetic modulo one prime, over a lane type.
///
/// Each value carries a bound on its size, in the lane's units, and an operation reduces its arguments
/// only if it would overflow. Bounds depend on no data, so in unrolled code the compiler decides all of
/// this and no trace of them remains.
///
/// A lane type gives `Words` (kWidth words) and `Raw` (as many lazy residues), the operations used below,
/// and these bounds:
///   kCanonical            of a residue in [0, q)
///   kRelaxed              after `relax`
///   kSum                  after `finish`, for up to kTermsPerSum terms (kRelaxed up to kTermsPerRelaxedSum)
///   kAddLimit             the most that a sum may reach
///   kTimesLimit           the most that `times` and `product` take
///   kLoose, kTight        what to store before a pass that multiplies first, or that adds first
template <typename Lane>
class Field {
 public:
  using Words = typename Lane::Words;
  using Raw = typename Lane::Raw;

  struct Value {
    Raw raw;
    int bound;
    /// Whether the bits above those that a multiplication reads are yet to be cleared.
    bool is_unmasked = false;
  };

  HETOOL_INLINE explicit Field(const Modulus& modulus) : lane_(modulus) {}

  template <typename Vector>
  HETOOL_INLINE static Vector read(const Word* from) {
    Vector vector;
    std::memcpy(&vector, from, sizeof vector);
    return vector;
  }
  template <typename Vector>
  HETOOL_INLINE static void write(Word* to, Vector vector) {
    std::memcpy(to, &vector, sizeof vector);
  }

  HETOOL_INLINE static Value load_canonical(const Word* from) {
    return {Lane::from_words(read<Words>(from)), Lane::kCanonical};
  }
  HETOOL_INLINE static Value load(const Word* from, int bound) { return {read<Raw>(from), bound}; }

  [[nodiscard]] HETOOL_INLINE Raw to_operand(Value x) const { return lane_.to_operand(masked(x), x.bound); }
  [[nodiscard]] HETOOL_INLINE Words to_canonical(Value x) const {
    return lane_.operand_to_words(to_operand(x));
  }
  [[nodiscard]] HETOOL_INLINE Raw within(Value x, int bound) const {
    return x.bound > bound ? relax(x).raw : masked(x);
  }

  /// Reduces the larger value, and if need be the other, so that their sum stays within `limit`.
  HETOOL_INLINE void make_room(Value& a, Value& b, int limit) const {
    if (a.bound + b.bound > limit && a.bound >= b.bound) a = relax(a);
    if (a.bound + b.bound > limit) b = relax(b);
    if (a.bound + b.bound > limit) a = relax(a);
  }

  [[nodiscard]] HETOOL_INLINE Value add(Value a, Value b) const {
    make_room(a, b, Lane::kAddLimit);
    return {a.raw + b.raw, a.bound + b.bound, a.is_unmasked || b.is_unmasked};
  }

  /// (a, b) becomes (a + b, a - b), both within `limit`.
  HETOOL_INLINE void add_subtract(Value& a, Value& b, int limit = Lane::kAddLimit) const {
    make_room(a, b, limit);
    const Value difference{lane_.subtract(a.raw, b.raw, b.bound), a.bound + b.bound,
                           a.is_unmasked || b.is_unmasked};
    a = {a.raw + b.raw, difference.bound, difference.is_unmasked};
    b = difference;
  }

  [[nodiscard]] HETOOL_INLINE Value times(Value x, const Factor& factor) const {
    if (x.bound > Lane::kTimesLimit) x = relax(x);
    return {lane_.times(x.raw, x.bound, factor), Lane::times_bound(x.bound)};
  }

  /// The same where the product goes into at most one sum that is not multiplied again. Only that is masked.
  [[nodiscard]] HETOOL_INLINE Value times_lazily(Value x, const Factor& factor) const {
    if constexpr (requires { Lane::mask; })
      return {lane_.times_unmasked(x.raw, factor), Lane::kRelaxed, true};
    else
      return times(x, factor);
  }

  /// Times a vector of NegacyclicPlan::leaf_twiddles.
  [[nodiscard]] HETOOL_INLINE Value times_leaf(Value x, const Word* twiddles) const {
    if constexpr (Lane::kLeafWords == 1)
      return times_each(x, twiddles);
    else
      return {lane_.times_each(within(x, Lane::kTimesLimit), read<Raw>(twiddles),
                               read<Raw>(twiddles + Lane::kWidth)),
              Lane::kRelaxed};
  }

  /// Times a different constant in each lane, each from `Backend::weight`.
  [[nodiscard]] HETOOL_INLINE Value times_each(Value x, const Word* weights) const {
    if (x.bound > Lane::kTimesLimit) x = relax(x);
    return {lane_.product(x.raw, x.bound, read<Raw>(weights)), Lane::product_bound(x.bound)};
  }

  /// Adds `terms` products to each of `Count` totals, which are within kRelaxed before and after.
  /// `left(term, i)` is an operand or below 2^50; `right(term, i)` is an operand or a weight.
  template <std::size_t Count, typename Left, typename Right>
  HETOOL_INLINE void add_products(Raw (&totals)[Count], std::size_t terms, Left left, Right right,
                                  std::size_t first = 0) const {
    const auto add_sum = [&](int bound) HETOOL_INLINE_LAMBDA {
      one_sum<Count>(first, terms, left, right, [&](std::size_t i, Raw sum) HETOOL_INLINE_LAMBDA {
        totals[i] = within(add({totals[i], Lane::kRelaxed}, {sum, bound}), Lane::kRelaxed);
      });
    };
    if (Lane::kSum > Lane::kRelaxed && first == 0 && is_short(terms)) return add_sum(Lane::kRelaxed);
    for (; first < terms; first += Lane::kTermsPerSum) add_sum(Lane::kSum);
  }

  /// The same for totals that have no value yet.
  template <std::size_t Count, typename Left, typename Right>
  HETOOL_INLINE void sum_products(Raw (&totals)[Count], std::size_t terms, Left left, Right right) const {
    one_sum<Count>(0, terms, left, right,
                   [&](std::size_t i, Raw sum) HETOOL_INLINE_LAMBDA { totals[i] = sum; });
    if (is_short(terms)) return;
    unroll<Count>([&](auto i) HETOOL_INLINE_LAMBDA {
      totals[i] = within({totals[i], Lane::kSum}, Lane::kRelaxed);
    });
    add_products(totals, terms, left, right, Lane::kTermsPerSum);
  }

 private:
  HETOOL_INLINE static Raw masked(Value x) {
    if constexpr (requires { Lane::mask; })
      if (x.is_unmasked) return Lane::mask(x.raw);
    return x.raw;
  }

  static constexpr bool is_short(std::size_t terms) {
    return Lane::kTermsPerRelaxedSum != 0 && terms <= Lane::kTermsPerRelaxedSum;
  }

  /// The sum of as many terms from `term` on as one reduction covers.
  template <std::size_t Count, typename Left, typename Right, typename Store>
  HETOOL_INLINE void one_sum(std::size_t term, std::size_t terms, Left left, Right right, Store store) const {
    const std::size_t stop = terms - term > Lane::kTermsPerSum ? term + Lane::kTermsPerSum : terms;
    typename Lane::Sum sums[Count];
    for (; term < stop; ++term)
      unroll<Count>([&](auto i)
                        HETOOL_INLINE_LAMBDA { Lane::accumulate(sums[i], left(term, i), right(term, i)); });
    unroll<Count>([&](auto i) HETOOL_INLINE_LAMBDA { store(i, lane_.finish(sums[i])); });
  }

  [[nodiscard]] HETOOL_INLINE Value relax(Value x) const {
    return {lane_.relax(masked(x), x.bound), Lane::kRelaxed};
  }

  Lane lane_;
};

}  // namespace hetool::kernels
