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

  [[nodiscard]] PreparedKey prepare_key(const Relinearisation& method) const override {
    const auto [all, factor] = join(method);
    return joining_key(method, all, factor);
  }

  [[nodiscard]] Ciphertext multiply(const Lifted& left, const Lifted& right, const PreparedKey& key,
                                    const ProductMethod& method) const override {
    ensure(left.tensor == method.tensor && right.tensor == method.tensor,
           "both operands were lifted for this product");
    const Basis own = context().basis(method.tensor);
    Poly square = arithmetic().rescale(ring().montgomery().multiply(left.parts[1], right.parts[1], own),
                                       context().basis(method.relinearisation.level),
                                       product_factor(own, plain_modulus()));

    const auto [all, factor] = join(method.relinearisation);
    Ciphertext product{
        .parts = std::get<rlwe::KeySwitcher>(key).apply(std::move(square), all, tensor_terms(left, right))};
    for (Poly& part : product.parts)
      part = arithmetic().rescale(std::move(part), context().basis(method.result_level), factor);
    return product;
  }

 private:
  /// The primes of the tensor product and of the key together, and the factor that takes the first to them.
  /// It is 1 modulo the primes that only the key has, so that the key can undo it.
  [[nodiscard]] std::pair<Basis, mpz_class> join(const Relinearisation& method) const {
    const Basis own = context().basis(method.into);
    const Basis added = context().basis(method.key_primes).without(own);
    const mpz_class factor = product_factor(own, plain_modulus()) * added.product();
    return {own.followed_by(added), factor + own.product() * rns::inverse(own.product(), added)};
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
