#include "schemes/bfv/hps.h"

namespace hetool::bfv {
namespace {

using namespace exact;

class HpsEvaluator final : public Evaluator {
 public:
  using Evaluator::Evaluator;

  [[nodiscard]] Lifted lift(const Ciphertext& value, const Ciphertext* mask, Side side,
                            const Tensor& tensor) const override {
    const Basis all = setting().basis(tensor);
    const Basis own = side == Side::left ? mask->basis() : all.without(mask->basis());
    Lifted lifted{tensor, side};
    for (std::size_t part = 0; part < value.parts.size(); ++part) {
      Poly residues = arithmetic().rescale(sum_part({{&value}, {mask}}, part, tensor.level), own);
      residues.append(arithmetic().extend(residues, own, all.without(own)));
      lifted.parts.push_back(ring().to_operand(std::move(residues)));
    }
    return lifted;
  }

  [[nodiscard]] PreparedKey prepare_key(const Relinearisation& method) const override {
    if (!method.joins()) return Evaluator::prepare_key(method);
    return joining_key(method, setting().basis(method.into), plain_modulus());
  }

  [[nodiscard]] Ciphertext multiply(const Lifted& left, const Lifted& right, const PreparedKey& key,
                                    const ProductMethod& method) const override {
    ensure(left.side == Side::left && right.side == Side::right && left.tensor == method.tensor &&
               right.tensor == method.tensor,
           "both operands were lifted for this product");
    const Basis all = setting().basis(method.tensor);
    Poly square = arithmetic().rescale(ring().multiply(left.parts.back(), right.parts.back(), all),
                                       setting().basis(method.relinearisation.level), plain_modulus());
    const auto finish = [&](std::vector<ring::SumOfProducts> sums) {
      std::vector<Poly> parts = ring().evaluate(with_tensor_terms(std::move(sums), left, right), all);
      for (Poly& part : parts)
        part = arithmetic().rescale(std::move(part), setting().basis(method.result_level), plain_modulus());
      return parts;
    };
    if (!method.relinearisation.joins())
      return relinearise(left.parts.size() > 1 ? finish({}) : std::vector<Poly>(), std::move(square), key,
                         method.result_level);
    const rlwe::KeySwitcher::Terms terms = std::get<rlwe::KeySwitcher>(key).terms(std::move(square));
    return {.parts = finish(terms.sums)};
  }
};

}  // namespace

std::unique_ptr<Evaluator> make_hps_evaluator(const Context& context) {
  return std::make_unique<HpsEvaluator>(context);
}

}  // namespace hetool::bfv
