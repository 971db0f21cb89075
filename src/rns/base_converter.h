#pragma once

#include <memory>

#include "kernels/backend.h"
#include "rns/basis.h"

namespace hetool::rns {

/// Which remainder modulo a product P of k primes a conversion rests on.
enum class Remainder {
  /// The true one, except that a remainder within P / 2^15 of P / 2 may come out with the other sign, the
  /// same on every limb.
  centred,
  /// The sum of y_j P / p_j, with y_j = x (P / p_j)^-1 modulo p_j in [0, p_j), so anywhere in [0, k P). This
  /// is the fast conversion of Bajard, Eynard, Hasan and Zucca (2016), whose callers correct it.
  uncorrected
};

/// Takes a number x, known by its residues on `from`, to residues on `to`, in word-size arithmetic.
class BaseConverter {
 public:
  /// The columns of a hierarchical extension (Vollmer, Bigou and Tisserand 2023), or one of these. The count
  /// need not divide the number of primes, and may exceed it. Every choice gives the same result.
  static constexpr std::size_t kFastest = 0;
  static constexpr std::size_t kFlat = 1;

  /// The remainder of factor x.
  [[nodiscard]] static BaseConverter extension(const kernels::Backend& backend, const Basis& from,
                                               const Basis& to, const mpz_class& factor = 1,
                                               Remainder remainder = Remainder::centred,
                                               std::size_t columns = kFastest);
  /// factor x To / From, where To and From are the products of the bases, which may overlap. It is rounded to
  /// the nearest, or with an uncorrected remainder down by less than k.
  [[nodiscard]] static BaseConverter rescaling(const kernels::Backend& backend, const Basis& from,
                                               const Basis& to, const mpz_class& factor,
                                               Remainder remainder = Remainder::centred,
                                               std::size_t columns = kFastest);

  /// `in` has a limb for each prime of `from`, and `out` for each of `to`. A shared prime may share its limb.
  void convert(std::span<const Word* const> in, std::span<Word* const> out, std::size_t length) const;

  /// In rns/conversion_tables.h.
  class Tables;
  [[nodiscard]] const Tables& tables() const { return *tables_; }

 private:
  explicit BaseConverter(std::shared_ptr<const Tables> tables) : tables_(std::move(tables)) {}

  std::shared_ptr<const Tables> tables_;
};

}  // namespace hetool::rns
