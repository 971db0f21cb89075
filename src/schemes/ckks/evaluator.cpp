#include "schemes/ckks/evaluator.h"

#include <algorithm>

#include "base/parallel.h"
#include "kernels/multiplier.h"
#include "rns/crt.h"

namespace hetool::ckks {
namespace {

/// For each power of s.
std::vector<ring::SumOfProducts> expand(const Sum& sum) {
  std::vector<ring::SumOfProducts> sums;
  for (const auto& [left, right] : sum.products) {
    sums.resize(std::max(sums.size(), left->parts.size() + right->parts.size() - 1));
    for (std::size_t i = 0; i < left->parts.size(); ++i)
      for (std::size_t j = 0; j < right->parts.size(); ++j)
        sums[i + j].push_back({&left->parts[i], &right->parts[j]});
  }
  return sums;
}

}  // namespace

Factor Evaluator::prepare(const Ciphertext& value, std::size_t level, const mpz_class& weight) const {
  Factor factor;
  const Basis basis = context_->basis(level);
  for (const Poly& part : value.parts)
    factor.parts.push_back(weight == 1 ? ring_->copy_to_operand(part, basis)
                                       : ring_->to_operand(ring_->arithmetic().scaled(part, weight, basis)));
  return factor;
}

/// Modulo the chain the key is divided by the special modulus P. Its terms can then join those of the
/// products before they are transformed back, and the lot is multiplied by P afterwards.
rlwe::KeySwitcher Evaluator::prepare_key(const rlwe::SwitchingKey& key, const KeySwitch& method) const {
  const mpz_class special = context_->special().prefix(method.special).product();
  const mpz_class inverse = rns::inverse(special, context_->basis(method.level));
  return {*ring_, key, context_->gadget(method), 1 + (inverse - 1) * special * inverse};
}

Poly Evaluator::sum_part(const Sum& sum, std::size_t part, const Poly* products,
                         const mpz_class& factor) const {
  std::vector<rns::Arithmetic::Term> terms;
  if (products != nullptr) terms.push_back({products, factor * sum.product_weight});
  for (const auto& [value, weight] : sum.terms)
    if (part < value->parts.size()) terms.push_back({&value->parts[part], factor * weight});
  return ring_->arithmetic().weighted_sum(terms, context_->basis(sum.level));
}

Ciphertext Evaluator::evaluate(const Sum& sum, const rlwe::KeySwitcher* key, std::size_t result_level) const {
  const rns::Arithmetic& arithmetic = ring_->arithmetic();
  const Basis basis = context_->basis(sum.level);
  std::vector<ring::SumOfProducts> sums = expand(sum);
  std::size_t parts = std::max<std::size_t>(sums.size(), 2);
  for (const Sum::Term& term : sum.terms) parts = std::max(parts, term.value->parts.size());

  const Basis special = key != nullptr ? key->key_basis().without(basis) : Basis();
  std::vector<Poly> products;
  if (key != nullptr) {
    const bool from_products = sums.size() == 3;
    ensure(from_products || (parts == 3 && sum.product_weight == 1), "there is a part in s^2 to switch");
    Poly square =
        from_products ? std::move(ring_->evaluate({sums[2]}, basis)[0]) : sum_part(sum, 2, nullptr, 1);
    products = key->apply(std::move(square), basis.followed_by(special), std::move(sums));
    parts = 2;
  } else {
    products = ring_->evaluate(sums, basis);
  }
  Ciphertext result;
  if (sum.terms.empty() && products.size() == parts) {
    // The rescaling takes on the factor that is P modulo the chain, and 1 modulo P.
    const mpz_class factor = special.product() + basis.product() * rns::inverse(basis.product(), special);
    for (Poly& part : products)
      result.parts.push_back(
          arithmetic.rescale(std::move(part), context_->basis(result_level), factor * sum.product_weight));
    return result;
  }
  for (std::size_t part = 0; part < parts; ++part) {
    Poly total = sum_part(sum, part, part < products.size() ? &products[part] : nullptr, special.product());
    if (key != nullptr) total.append(arithmetic.scaled(products[part], sum.product_weight, special));
    result.parts.push_back(arithmetic.rescale(std::move(total), context_->basis(result_level)));
  }
  return result;
}

void Evaluator::add_constant(Ciphertext& value, const mpz_class& constant) const {
  for (const rns::Modulus& prime : context_->basis(value.basis().size())) {
    Word& first = value.parts[0].limb(prime)[0];
    first = kernels::fold(first + rns::residue(constant, prime), prime.value);
  }
}

void Evaluator::add(Ciphertext& total, const Ciphertext& term) const {
  for (std::size_t part = 0; part < total.parts.size(); ++part)
    ring_->arithmetic().add(total.parts[part], {&term.parts.at(part)});
}

Ciphertext Evaluator::combined(const Ciphertext& left, int weight, const Ciphertext& right) const {
  return evaluate({left.basis().size(), {{&left}, {&right, weight}}}, nullptr, left.basis().size());
}

Ciphertext Evaluator::shifted(const Ciphertext& value, std::size_t exponent) const {
  const std::size_t length = context_->dimension();
  Ciphertext result;
  for (const Poly& part : value.parts) {
    Poly& moved = result.parts.emplace_back(part.basis(), length);
    for (const rns::Modulus& prime : part.basis()) {
      const std::span<const Word> in = part.limb(prime);
      const std::span<Word> out = moved.limb(prime);
      for (std::size_t i = 0; i < length; ++i)
        out[(i + exponent) & (length - 1)] =
            ((i + exponent) & length) == 0 ? in[i] : kernels::fold(prime.value - in[i], prime.value);
    }
  }
  return result;
}

/// Rotation k, counted from 1, negates X^(n / 2^k), and the later ones leave that alone. Adding the image
/// under each in turn leaves n times the constant coefficient.
Ciphertext Evaluator::joined(const rlwe::Rotator& rotate, std::size_t stage, const Ciphertext& first,
                             const Ciphertext* second) const {
  Ciphertext result;
  if (second == nullptr) {
    add(result = rotate.apply(first), first);
    return result;
  }
  const Ciphertext moved = shifted(*second, context_->dimension() >> (stage + 1));
  add(result = rotate.apply(combined(first, -1, moved)), combined(first, 1, moved));
  return result;
}

Ciphertext Evaluator::pack_means(const std::vector<Sum::Term>& values, std::size_t level,
                                 const std::function<rlwe::Rotator(std::size_t)>& rotator) const {
  const mpz_class inverse = rns::inverse(context_->dimension(), context_->basis(level));
  std::vector<Ciphertext> packed;
  for (std::size_t stage = 0; context_->dimension() >> stage > 1; ++stage) {
    // Each is made only when it is joined, or freed then, since there may be thousands.
    const auto take = [&](std::size_t index) {
      return stage > 0
                 ? std::move(packed[index])
                 : evaluate({level, {{values[index].value, values[index].weight * inverse}}}, nullptr, level);
    };
    const rlwe::Rotator rotate = rotator(stage);
    const std::size_t count = stage > 0 ? packed.size() : values.size();
    std::vector<Ciphertext> next(divide_rounding_up(count, 2));
    parallel_for(next.size(), [&](std::size_t index) {
      const bool has_second = 2 * index + 1 < count;
      const Ciphertext second = has_second ? take(2 * index + 1) : Ciphertext();
      next[index] = joined(rotate, stage, take(2 * index), has_second ? &second : nullptr);
    });
    packed = std::move(next);
  }
  return std::move(packed.at(0));
}

std::vector<Ciphertext> Evaluator::average_slots(
    std::vector<Ciphertext> values, const std::function<rlwe::Rotator(std::size_t)>& rotator) const {
  const std::size_t length = context_->dimension();
  const std::size_t packing_stages = std::bit_width(std::min(values.size(), kMostPackedSums) - 1);
  const mpz_class inverse = rns::inverse(length << packing_stages, values.at(0).basis());
  for (Ciphertext& value : values)
    for (Poly& part : value.parts) ring_->arithmetic().scale(part, inverse);

  std::vector<rlwe::Rotator> kept;
  std::vector<std::size_t> counts;
  for (std::size_t stage = 0; length >> stage > 1; ++stage) {
    rlwe::Rotator rotate = rotator(stage);
    const std::size_t width = stage < packing_stages ? 2 : 1;
    std::vector<Ciphertext> next(divide_rounding_up(values.size(), width));
    parallel_for(next.size(), [&](std::size_t index) {
      const bool has_second = width == 2 && width * index + 1 < values.size();
      next[index] =
          joined(rotate, stage, values[width * index], has_second ? &values[width * index + 1] : nullptr);
    });
    if (width == 2) {
      kept.push_back(std::move(rotate));
      counts.push_back(values.size());
    }
    values = std::move(next);
  }

  for (std::size_t stage = packing_stages; stage-- > 0;) {
    std::vector<Ciphertext> parted(counts[stage]);
    parallel_for(values.size(), [&](std::size_t index) {
      const Ciphertext& both = values[index];
      if (2 * index + 1 == parted.size()) {
        parted[2 * index] = combined(both, 1, both);
        return;
      }
      const Ciphertext image = kept[stage].apply(both);
      parted[2 * index] = combined(both, 1, image);
      parted[2 * index + 1] = shifted(combined(both, -1, image), 2 * length - (length >> (stage + 1)));
    });
    values = std::move(parted);
  }
  return values;
}

}  // namespace hetool::ckks
