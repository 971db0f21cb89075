#include "rlwe/key_switching.h"

#include <algorithm>

#include "base/parallel.h"

namespace hetool::rlwe {

SwitchingKey make_switching_key(const SecretKey& key, const Poly& source,
                                const std::vector<mpz_class>& weights, const RowRandomness& randomness) {
  SwitchingKey rows(weights.size());
  parallel_for(rows.size(), [&](std::size_t row) {
    rows[row] = randomness ? key.encrypt_zero_from(randomness(row)) : key.encrypt_zero();
    key.ring().arithmetic().add_scaled(rows[row].parts[0], source, weights[row]);
  });
  return rows;
}

EvaluationKey make_evaluation_key(const SecretKey& key, const std::vector<Basis>& rows) {
  const Secret<Poly> square = key.square();
  return {key.encrypt_zero(),
          make_switching_key(key, *square, RnsGadget::row_weights(rows, square->basis()))};
}

KeySwitcher::KeySwitcher(const Ring& ring, const SwitchingKey& key, std::unique_ptr<Gadget> gadget,
                         const mpz_class& factor)
    : ring_(&ring.montgomery()), gadget_(std::move(gadget)), key_(key.at(0).parts.size()) {
  for (const std::vector<std::size_t>& rows : gadget_->rows())
    for (std::size_t part = 0; part < key_.size(); ++part) {
      std::vector<const Poly*> terms;
      terms.reserve(rows.size());
      for (const std::size_t row : rows) terms.push_back(&key.at(row).parts[part]);
      Poly sum = ring.arithmetic().sum(terms, gadget_->key_basis());
      if (factor != 1) ring.arithmetic().scale(sum, factor);
      key_[part].push_back(ring_->to_operand(ring.to_montgomery(std::move(sum))));
    }
}

std::vector<Poly> KeySwitcher::apply_with(const Gadget& gadget, Poly x, const Basis& basis,
                                          std::vector<ring::SumOfProducts> sums,
                                          ring::FurtherTerms terms) const {
  const std::vector<std::vector<std::size_t>> rows = gadget.rows();
  const std::vector<std::vector<std::size_t>> own = gadget_->rows();
  ensure(
      std::ranges::mismatch(rows, own).in1 == rows.end() && gadget.key_basis().without(key_basis()).empty(),
      "a key was prepared for these digits");
  std::vector<rns::Expansion> digits = gadget.decompose(ring_->arithmetic(), std::move(x));
  terms.digits = digits;
  terms.digit_basis = gadget.key_basis();
  for (const std::vector<Operand>& part : key_) {
    terms.rows.emplace_back();
    for (const Operand& row : part) terms.rows.back().push_back(&row);
  }
  sums.resize(key_.size());
  return ring_->evaluate(sums, basis, terms);
}

}  // namespace hetool::rlwe
