#include "rns/crt.h"
#include "schemes/exact/bfv/behz.h"

namespace hetool::exact::bfv {
namespace {

using rns::Remainder;

/// Beside Q, a tensor product has the basis B, whose last prime is the redundant one. The prime after that
/// serves the small Montgomery reduction.
class BehzEvaluator final : public Evaluator {
 public:
  using Evaluator::Evaluator;

  [[nodiscard]] Lifted lift(const Ciphertext& value, const Ciphertext* mask, Side side,
                            const Tensor& tensor) const override {
    const Basis& own = mask->basis();
    const Basis wider = context().basis(tensor.primes + 1).without(own);
    const Basis others = wider.prefix(wider.size() - 1);
    const Basis small = wider.without(others);
    const mpz_class inverse = rns::inverse(small.product(), others);
    Lifted lifted{tensor, side};
    for (std::size_t part = 0; part < value.parts.size(); ++part) {
      Poly residues = sum_part({{&value}, {mask}}, part, tensor.level);
      const Poly multiple =
          arithmetic().extend(residues, own, wider, small.product(), Remainder::uncorrected);
      const Poly quotient = arithmetic().extend(multiple, small, others, -rns::inverse(own.product(), small));
      residues.append(
          arithmetic().weighted_sum({{&multiple, inverse}, {&quotient, inverse * own.product()}}, others));
      lifted.parts.push_back(ring().to_operand(std::move(residues)));
    }
    return lifted;
  }

  [[nodiscard]] Ciphertext multiply(const std::vector<Factors>& terms, const PreparedKey& key,
                                    const ProductMethod& method,
                                    const rlwe::Shifts& /*shifts*/) const override {
    const auto [left, right] = terms.at(0);
    ensure(terms.size() == 1 && left->tensor == method.tensor && right->tensor == method.tensor,
           "both operands were lifted for this product");
    std::vector<ring::SumOfProducts> sums = tensor_terms(terms);
    sums.push_back({{&left->parts.back(), &right->parts.back()}});
    std::vector<Poly> parts = ring().evaluate(sums, context().basis(method.tensor));
    for (std::size_t part = 0; part < parts.size(); ++part)
      parts[part] = arithmetic().rescale(
          divide(parts[part], context().basis(method.tensor.level)),
          context().basis(part < 2 ? method.result_level : method.relinearisation.level));
    Poly square = std::move(parts.back());
    parts.pop_back();
    return relinearise(std::move(parts), std::move(square), key, method);
  }

 private:
  /// Nearly floor(t x / Q), modulo Q.
  [[nodiscard]] Poly divide(const Poly& x, const Basis& own) const {
    const Basis others = x.basis().without(own);
    const Basis main = others.prefix(others.size() - 1);
    const Basis redundant = others.without(main);
    const Poly floored = arithmetic().rescaled(x, others, plain_modulus(), Remainder::uncorrected);
    const Poly inexact =
        arithmetic().extend(floored, main, own.followed_by(redundant), 1, Remainder::uncorrected);
    const Poly difference = arithmetic().weighted_sum({{&inexact, 1}, {&floored, -1}}, redundant);
    const Poly overflow =
        arithmetic().extend(difference, redundant, own, rns::inverse(main.product(), redundant));
    return arithmetic().weighted_sum({{&inexact, 1}, {&overflow, -main.product()}}, own);
  }
};

}  // namespace

std::unique_ptr<Evaluator> make_behz_evaluator(const Resources& resources) {
  return std::make_unique<BehzEvaluator>(resources);
}

}  // namespace hetool::exact::bfv
