#include "schemes/exact/bfv/hps.h"

namespace hetool::exact::bfv {
namespace {

class HpsEvaluator final : public Evaluator {
 public:
  using Evaluator::Evaluator;

  [[nodiscard]] Lifted lift(const Ciphertext& value, const Ciphertext* mask, Side side,
                            const Tensor& tensor) const override {
    const Basis& own = mask->basis();
    const Basis other = context().basis(tensor).without(own);
    Lifted lifted{tensor, side};
    for (std::size_t part = 0; part < value.parts.size(); ++part) {
      const Poly lowered = value.basis() == own ? Poly() : arithmetic().rescaled(value.parts[part], own);
      const Poly& x = value.basis() == own ? value.parts[part] : lowered;
      Poly residues = side == Side::left ? arithmetic().extended_sum(x, mask->parts[part], other)
                                         : arithmetic().rescaled_sum(x, mask->parts[part], other);
      if (side == Side::right) residues.append(arithmetic().extend(residues, other, own));
      lifted.parts.push_back(ring().to_operand(std::move(residues)));
    }
    return lifted;
  }

  [[nodiscard]] Ciphertext multiply(const std::vector<Factors>& terms, const PreparedKey& key,
                                    const ProductMethod& method, const rlwe::Shifts& shifts) const override {
    for (const auto& [left, right] : terms)
      ensure(left->side == Side::left && right->side == Side::right && left->tensor == method.tensor,
             "each operand was lifted for its side");
    const Basis all = context().basis(method.tensor);
    Poly square = arithmetic().rescale(tensor_square(ring(), terms, all),
                                       context().basis(method.relinearisation.level), plain_modulus());
    if (method.relinearisation.joins)
      return join(terms, plain_modulus(), std::move(square), key, method, shifts);
    std::vector<Poly> rest =
        context().parts() > 1 ? ring().evaluate(tensor_terms(terms), all) : std::vector<Poly>();
    for (Poly& part : rest)
      part = arithmetic().rescale(std::move(part), context().basis(method.result_level), plain_modulus());
    return relinearise(std::move(rest), std::move(square), key, method);
  }
};

}  // namespace

std::unique_ptr<Evaluator> make_hps_evaluator(const Resources& resources) {
  return std::make_unique<HpsEvaluator>(resources);
}

}  // namespace hetool::exact::bfv
