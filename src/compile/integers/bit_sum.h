#pragma once

#include <map>
#include <utility>
#include <vector>

#include "compile/integers/bit_logic.h"

namespace hetool::integers {

/// Adds up any number of weighted bits at logarithmic depth, and so serves sums, products and comparisons.
///
/// Full adders bring each position down to two bits, the shallowest first (Oklobdzija, Villeger and Liu
/// 1996). The carries between those two rows are a parallel prefix (Sklansky 1960).
class BitSum {
 public:
  /// The result is taken modulo 2^bits of its type.
  BitSum(const BitLogic& logic, ColumnType type, mpz_class constant = 0)
      : logic_(logic), type_(std::move(type)), constant_(std::move(constant)) {}

  void add(const Bits& value, const mpz_class& weight);
  void add_product(const Bits& left, const Bits& right);
  [[nodiscard]] Bits finish() &&;

 private:
  /// By depth.
  using Position = std::multimap<std::size_t, Affine>;
  using Span = std::pair<std::size_t, std::size_t>;

  void require_room_for(std::size_t bits) const;
  void add_bit(const Affine& bit, const mpz_class& weight);
  void put(std::size_t position, const Affine& bit);
  void spread_weights();
  [[nodiscard]] BitLogic::Digits add_shallowest(std::size_t position, std::size_t count);
  /// Whether the positions from `first` to before `last` give a carry, and whether they pass one on.
  [[nodiscard]] Affine generates(std::size_t first, std::size_t last);
  [[nodiscard]] Affine propagates(std::size_t first, std::size_t last);

  BitLogic logic_;
  ColumnType type_;
  mpz_class constant_;
  std::map<Affine, mpz_class> weights_;
  std::vector<Position> positions_;
  std::map<Span, Affine> generates_;
  std::map<Span, Affine> propagates_;
};

}  // namespace hetool::integers
