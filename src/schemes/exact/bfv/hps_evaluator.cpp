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

  [[nodiscard]] PreparedKey prepare_key(const Relinearisation& method) const override {
    if (!method.joins()) return Evaluator::prepare_key(method);
    return joining_key(method, context().basis(method.into), plain_modulus());
  }

  [[nodiscard]] Ciphertext multiply(const Lifted& left, const Lifted& right, const PreparedKey& key,
                                    const ProductMethod& method) const override {
    ensure(left.side == Side::left && right.side == Side::right && left.tensor == method.tensor &&
               right.tensor == method.tensor,
           "both operands were lifted for this product");
    const Basis all = context().basis(method.tensor);
    Poly square = arithmetic().rescale(ring().multiply(left.parts.back(), right.parts.back(), all),
                                       context().basis(method.relinearisation.level), plain_modulus());
    const auto finish = [&](std::vector<Poly> parts) {
      for (Poly& part : parts)
        part = arithmetic().rescale(std::move(part), context().basis(method.result_level), plain_modulus());
      return parts;
    };
    if (method.relinearisation.joins())
      return {.parts = finish(
                  std::get<rlwe::KeySwitcher>(key).apply(std::move(square), all, tensor_terms(left, right)))};
    return relinearise(
        left.parts.size() > 1 ? finish(ring().evaluate(tensor_terms(left, right), all)) : std::vector<Poly>(),
        std::move(square), key, method.result_level);
  }
};

}  // namespace

std::unique_ptr<Evaluator> make_hps_evaluator(const Resources& resources) {
  return std::make_unique<HpsEvaluator>(resources);
}

}  // namespace hetool::exact::bfv
