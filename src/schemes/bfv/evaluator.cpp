#include "schemes/bfv/evaluator.h"

#include <algorithm>

namespace hetool::bfv {
namespace {

constexpr std::size_t kParts = 2;

std::size_t level_of(const Evaluator::Term& term) { return term.ciphertext->basis().size(); }

}  // namespace

/// The terms are sorted by falling level. Those of one level are added before the total drops to the next.
Poly Evaluator::sum_part(const std::vector<Term>& terms, std::size_t part, std::size_t level) const {
  const rns::Arithmetic& arithmetic = ring_->arithmetic();
  if (terms.empty()) return arithmetic.zero(setting_->basis(level));
  Poly total;
  for (auto next = terms.begin(); next != terms.end();) {
    const Basis& basis = next->ciphertext->basis();
    std::vector<const Poly*> group;
    std::vector<rns::Arithmetic::Term> weighted;
    for (; next != terms.end() && level_of(*next) == basis.size(); ++next) {
      if (next->weight == 1)
        group.push_back(&next->ciphertext->parts[part]);
      else
        weighted.push_back({&next->ciphertext->parts[part], next->weight});
    }
    if (!weighted.empty()) {
      if (!total.basis().empty()) weighted.push_back({&total, 1});
      total = arithmetic.weighted_sum(weighted, basis);
    }
    const Basis lower = setting_->basis(next != terms.end() ? level_of(*next) : level);

    if (!total.basis().empty())
      arithmetic.add(total, group);
    else if (group.size() == 1 && lower != basis)
      total = arithmetic.rescaled(*group.front(), lower);
    else
      total = arithmetic.sum(group, basis);
    total = arithmetic.rescale(std::move(total), lower);
  }
  return total;
}

Ciphertext Evaluator::sum(std::vector<Term> terms, const SmallPoly* plaintext, std::size_t level) const {
  std::ranges::sort(terms, std::greater<>(), level_of);
  ensure(terms.empty() || level_of(terms.back()) >= level, "a sum never raises a level");
  Ciphertext total;
  for (std::size_t part = 0; part < kParts; ++part) total.parts.push_back(sum_part(terms, part, level));
  if (plaintext != nullptr) add_plaintext(*ring_, plain_modulus_, total, *plaintext);
  return total;
}

void Evaluator::add(Ciphertext& total, const Ciphertext& term) const {
  for (std::size_t part = 0; part < kParts; ++part)
    ring_->arithmetic().add(total.parts[part], {&term.parts[part]});
}

Ciphertext Evaluator::mask(std::size_t level, Word nonce) const {
  ensure(setting_->can_multiply(), "a mask has a special prime to drop");
  // Dropping one more prime divides out the factor by which the key's error grows.
  const Basis wider = setting_->basis(level + 1);
  const Word factor = 1 + nonce % (wider[level].value - 1);
  const rns::Arithmetic& arithmetic = ring_->arithmetic();
  Ciphertext mask;
  for (const Poly& part : key_->public_key.parts)
    mask.parts.push_back(arithmetic.rescale(arithmetic.scaled(part, factor, wider), setting_->basis(level)));
  return mask;
}

Lifted Evaluator::lift(const Ciphertext& value, const Ciphertext& mask, Side side,
                       const Tensor& tensor) const {
  ensure(level_of({&mask}) == tensor.level && level_of({&value}) >= tensor.level,
         "an operand reaches its product's level");
  const rns::Arithmetic& arithmetic = ring_->arithmetic();
  const Basis all = setting_->basis(tensor.primes);
  const Basis own = side == Side::left ? mask.basis() : all.without(mask.basis());
  Lifted lifted{tensor, side};
  for (std::size_t part = 0; part < kParts; ++part) {
    Poly residues = arithmetic.rescale(sum_part({{&value}, {&mask}}, part, tensor.level), own);
    residues.append(arithmetic.extend(residues, own, all.without(own)));
    lifted.parts.push_back(ring_->to_operand(std::move(residues)));
  }
  return lifted;
}

std::unique_ptr<rlwe::Gadget> Evaluator::gadget(const KeySwitch& method) const {
  return std::make_unique<rlwe::RnsGadget>(
      setting_->runs(setting_->row_ends()),
      setting_->runs(setting_->digit_ends(method.level, method.digit_primes)),
      setting_->basis(method.key_primes));
}

rlwe::KeySwitcher Evaluator::prepare_key(const Relinearisation& method) const {
  ensure(method.key_primes <= std::min(setting_->key_primes(), method.tensor_primes),
         "the key's modulus divides the tensor's");
  const Basis key_basis = setting_->basis(method.key_primes);
  // The key's terms are to be divided by its own modulus, but will be scaled by t / (Q P).
  mpz_class factor = plain_modulus_;
  mpz_invert(factor.get_mpz_t(), factor.get_mpz_t(), key_basis.product().get_mpz_t());
  factor *= setting_->basis(method.tensor_primes).without(key_basis).product();
  return {*ring_, key_->relinearisation, gadget(method), factor};
}

Ciphertext Evaluator::multiply(const Lifted& left, const Lifted& right, const rlwe::KeySwitcher& key,
                               const ProductMethod& method) const {
  ensure(left.side == Side::left && right.side == Side::right && left.tensor == method.tensor &&
             right.tensor == method.tensor,
         "both operands were lifted for this product");
  const rns::Arithmetic& arithmetic = ring_->arithmetic();
  const Word t = plain_modulus_;
  const Basis all = setting_->basis(method.tensor.primes);
  const rlwe::Operand* a = left.parts.data();
  const rlwe::Operand* b = right.parts.data();

  rlwe::KeySwitcher::Terms terms = key.terms(
      arithmetic.rescale(ring_->multiply(a[1], b[1], all), setting_->basis(method.relinearisation.level), t));
  terms.sums[0].push_back({&a[0], &b[0]});
  terms.sums[1].push_back({&a[0], &b[1]});
  terms.sums[1].push_back({&a[1], &b[0]});

  Ciphertext product{.parts = ring_->evaluate(terms.sums, all)};
  for (Poly& part : product.parts)
    part = arithmetic.rescale(std::move(part), setting_->basis(method.result_level), t);
  return product;
}

Ciphertext Evaluator::multiply_plain(const Ciphertext& value, SmallPoly plaintext, std::size_t level) const {
  const auto t = static_cast<std::int64_t>(plain_modulus_);
  for (std::int64_t& coefficient : plaintext) coefficient -= 2 * coefficient > t ? t : 0;
  const Basis basis = setting_->basis(level);
  const rlwe::Operand factor = ring_->to_operand(plaintext, basis);
  Ciphertext product;
  for (std::size_t part = 0; part < kParts; ++part)
    product.parts.push_back(
        ring_->multiply(ring_->to_operand(sum_part({{&value}}, part, level)), factor, basis));
  return product;
}

Rotator Evaluator::prepare_rotation(const ring::Rotation& rotation, const rlwe::SwitchingKey& key,
                                    const KeySwitch& method) const {
  ensure(method.key_primes <= setting_->rotation_primes(), "a rotation key has the method's primes");
  return {rotation.order, {*ring_, rotation.exponent, key, gadget(method)}};
}

Ciphertext Evaluator::sum_slots(const Ciphertext& value, const std::vector<Rotator>& stages,
                                const KeySwitch& method) const {
  Ciphertext total;
  for (const Poly& part : value.parts)
    total.parts.push_back(ring_->arithmetic().rescaled(part, setting_->basis(method.level)));
  for (const Rotator& stage : stages) {
    // By Horner's rule, so that one key serves all the powers.
    Ciphertext powers;
    for (std::size_t power = 1; power < stage.order; ++power) {
      powers = stage.step.apply(power == 1 ? total : powers);
      add(powers, total);
    }
    std::swap(total, powers);
  }
  return total;
}

}  // namespace hetool::bfv
