#include "rns/crt.h"
#include "schemes/exact/bgv/bgv.h"

namespace hetool::exact::bgv {
namespace {

/// Its products are those of Ring::montgomery, so ciphertexts stay in Montgomery form where there is one.
class BgvEvaluator final : public Evaluator {
 public:
  using Evaluator::Evaluator;

  [[nodiscard]] Lifted lift(const Ciphertext& value, const Ciphertext* /*mask*/, Side side,
                            const Tensor& tensor) const override {
    const Basis basis = context().basis(tensor);
    Lifted lifted{tensor, side};
    for (const Poly& part : value.parts)
      lifted.parts.push_back(ring().montgomery().to_operand(arithmetic().rescaled(part, basis)));
    return lifted;
  }

  [[nodiscard]] Ciphertext multiply(const std::vector<Factors>& terms, const PreparedKey& key,
                                    const ProductMethod& method, const rlwe::Shifts& shifts) const override {
    const Basis own = context().basis(method.tensor);
    const mpz_class factor = product_factor(own, plain_modulus());
    Poly square = arithmetic().rescale(tensor_square(ring().montgomery(), terms, own),
                                       context().basis(method.relinearisation.level), factor);
    return join(terms, factor, std::move(square), key, method, shifts);
  }
};

}  // namespace

mpz_class product_factor(const Basis& basis, Word plain_modulus) {
  mpz_class inverse = plain_modulus;
  mpz_invert(inverse.get_mpz_t(), basis.product().get_mpz_t(), inverse.get_mpz_t());
  return mpz_class(centred(-inverse, plain_modulus)) * plain_modulus;
}

std::unique_ptr<Evaluator> make_evaluator(const Resources& resources) {
  return std::make_unique<BgvEvaluator>(resources);
}

}  // namespace hetool::exact::bgv
