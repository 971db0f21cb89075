#include "schemes/exact/hpr/hpr.h"
#include "schemes/exact/hpr/radix.h"

namespace hetool::exact::hpr {
namespace {

/// An operand and a key both have a list of digits for their first part, and one for the sum of both parts,
/// as Karatsuba's method needs. An operand has a third for its second part.
enum List : std::size_t { first, both, second };

/// Numbers of different lengths line up at their top, so here a digit is placed by how many stand above it.
class DigitEvaluator final : public Evaluator {
 public:
  explicit DigitEvaluator(const Resources& resources)
      : Evaluator(resources), radix_(arithmetic(), context()), wide_(radix_.widest()) {}

  [[nodiscard]] Ciphertext sum(std::vector<Term> terms, const SmallPoly* plaintext,
                               std::size_t level) const override {
    Ciphertext total;
    for (std::size_t part = 0; part < 2; ++part) {
      std::vector<Radix::Term> numbers;
      numbers.reserve(terms.size());
      for (const Term& term : terms) numbers.push_back({digits_of(*term.ciphertext, part), term.weight});
      append(total, radix_.sum(numbers, level));
    }
    if (plaintext != nullptr) radix_.add_plaintext(plain_modulus(), total, *plaintext);
    return total;
  }

  [[nodiscard]] Ciphertext mask(std::size_t level, Word nonce) const override {
    // The low digits of a key are that key modulo a lower power of p.
    const std::size_t count = std::min(level + 1, context().top_level());
    const auto factor = static_cast<std::int64_t>(mask_factor(level, nonce));
    Ciphertext mask;
    for (std::size_t part = 0; part < 2; ++part)
      append(mask, radix_.sum({{digits_of(evaluation_key().public_key, part).first(count), factor}}, level));
    return mask;
  }

  [[nodiscard]] Lifted lift(const Ciphertext& value, const Ciphertext* mask, Side side,
                            const Tensor& tensor) const override {
    const std::size_t level = tensor.level;
    const Ciphertext masked = sum({{&value}, {mask}}, nullptr, level);
    Lifted lifted{tensor, side, std::vector<Operand>(3 * level)};
    for (std::size_t digit = 0; digit < level; ++digit) {
      for (const List list : {first, second}) {
        Poly wide = radix_.widen(digits_of(masked, list == first ? 0 : 1)[digit], wide_);
        if (side == Side::left) arithmetic().scale(wide, plain_modulus());
        lifted.parts[list * level + digit] = ring().to_operand(std::move(wide));
      }
      lifted.parts[both * level + digit] =
          ring().add(lifted.parts[digit], lifted.parts[second * level + digit]);
    }
    return lifted;
  }

  /// By row, then by list, then by digit.
  [[nodiscard]] PreparedKey prepare_key(const KeySwitch& method) const override {
    const std::size_t per_digit = radix_.basis().size() / method.digit_primes;
    const std::size_t first_row =
        per_digit < radix_.basis().size() ? context().top_level() * radix_.basis().size() : 0;
    const std::size_t count = method.key_primes;
    std::vector<Operand> key;
    for (std::size_t row = (count - method.level) * per_digit; row < count * per_digit; ++row) {
      const Ciphertext& sample = evaluation_key().relinearisation.at(first_row + row);
      std::array<Digits, 2> lists{radix_.widen(digits_of(sample, 0).first(count), wide_),
                                  radix_.widen(digits_of(sample, 1).first(count), wide_)};
      for (std::size_t digit = 0; digit < count; ++digit)
        arithmetic().add(lists[both][digit], {&lists[first][digit]});
      for (Digits& list : lists)
        for (Poly& digit : list) key.push_back(ring().to_operand(std::move(digit)));
    }
    return key;
  }

  [[nodiscard]] Ciphertext multiply(const std::vector<Factors>& factors, const PreparedKey& prepared,
                                    const ProductMethod& method,
                                    const rlwe::Shifts& /*shifts*/) const override {
    const Lifted& left = *factors.at(0).left;
    const Lifted& right = *factors.at(0).right;
    ensure(factors.size() == 1 && left.side == Side::left && right.side == Side::right &&
               left.tensor == method.tensor && right.tensor == method.tensor,
           "both operands were lifted for this product");
    const std::size_t level = method.tensor.level;
    const std::size_t key_digits = method.relinearisation.key_primes;
    const std::size_t length = std::max(level + 1, key_digits);

    Digits square;
    for (std::size_t above = length; above-- > 0;) {
      const ring::SumOfProducts terms = tensor_terms(left, right, second, above);
      square.push_back(terms.empty() ? arithmetic().zero(wide_)
                                     : std::move(ring().evaluate({terms}, wide_)[0]));
    }
    const std::vector<Operand> rows =
        decompose(radix_.carry(square, method.relinearisation.level), method.relinearisation);

    const auto& key = std::get<std::vector<Operand>>(prepared);
    std::array<Digits, 2> parts;
    for (std::size_t above = length; above-- > 0;) {
      std::vector<ring::SumOfProducts> sums;
      for (const List list : {first, both}) {
        ring::SumOfProducts& terms = sums.emplace_back(tensor_terms(left, right, list, above));
        for (std::size_t row = 0; above < key_digits && row < rows.size(); ++row)
          terms.push_back({&rows[row], &key[(2 * row + list + 1) * key_digits - 1 - above]});
      }
      const Basis& basis = above == 0 ? radix_.basis() : wide_;
      std::vector<Poly> results = ring().evaluate(sums, basis);
      parts[1].push_back(arithmetic().weighted_sum(
          {{&results[both], 1}, {&results[first], -1}, {&square[length - 1 - above], -1}}, basis));
      parts[0].push_back(std::move(results[first]));
    }
    Ciphertext product;
    for (const Digits& part : parts) append(product, radix_.carry(part, method.result_level));
    return product;
  }

  [[nodiscard]] Ciphertext multiply_plain(const Ciphertext& value, SmallPoly plaintext,
                                          std::size_t level) const override {
    centre(plaintext);
    const Basis wide = radix_.wide(context().quotient_bits());
    const Operand factor = ring().to_operand(plaintext, wide);
    Ciphertext product;
    for (std::size_t part = 0; part < 2; ++part) {
      Digits digits = radix_.widen(digits_of(value, part).last(level), wide);
      for (Poly& digit : digits) {
        const Operand operand = ring().to_operand(std::move(digit));
        digit = ring().multiply(operand, factor, operand.basis());
      }
      append(product, radix_.carry(digits, level));
    }
    return product;
  }

 private:
  /// One digit of the product divided by Q. Below the result there is one more, for its carry; the rest of
  /// the lower half is never computed.
  static ring::SumOfProducts tensor_terms(const Lifted& left, const Lifted& right, List list,
                                          std::size_t above) {
    const std::size_t level = left.tensor.level;
    ring::SumOfProducts terms;
    for (std::size_t i = 0; above <= level && i < above; ++i)
      terms.push_back(
          {&left.parts[(list + 1) * level - 1 - i], &right.parts[(list + 1) * level - above + i]});
    return terms;
  }

  /// Whole digits once the noise has room for them, and their residues before.
  [[nodiscard]] std::vector<Operand> decompose(const Digits& digits, const KeySwitch& method) const {
    std::vector<Operand> rows;
    if (method.digit_primes < radix_.basis().size())
      for (Poly& residue : radix_.split(digits, wide_)) rows.push_back(ring().to_operand(std::move(residue)));
    else
      for (const Poly& digit : digits) rows.push_back(ring().to_operand(radix_.widen(digit, wide_)));
    return rows;
  }

  Radix radix_;
  Basis wide_;
};

}  // namespace

std::unique_ptr<Evaluator> make_evaluator(const Resources& resources) {
  return std::make_unique<DigitEvaluator>(resources);
}

}  // namespace hetool::exact::hpr
