#include "schemes/exact/evaluator.h"

#include <algorithm>
#include <array>

#include "base/parallel.h"
#include "ring/bit_reversal.h"
#include "rlwe/word_gadget.h"
#include "rns/crt.h"
#include "schemes/exact/moves.h"

namespace hetool::exact {
namespace {

/// Each prime that a sum drops by itself is one more term for the rest. A conversion drops many at less cost.
constexpr std::size_t kMostDropsInOnePass = 3;

std::size_t level_of(const Evaluator::Term& term) { return term.ciphertext->basis().size(); }

}  // namespace

/// The terms of one level are added before the total drops to the next. While the levels lie close together,
/// that takes just one pass over the terms.
Poly Evaluator::sum_part(const std::vector<Term>& terms, std::size_t part, std::size_t level,
                         const SmallPoly* plaintext) const {
  const auto poly = [part](const Term& term) { return &term.ciphertext->parts[part]; };
  const auto is_plain = [level](const Term& term) { return term.weight == 1 && level_of(term) == level; };
  if (plaintext == nullptr && !terms.empty() && std::ranges::all_of(terms, is_plain)) {
    std::vector<const Poly*> polys(terms.size());
    std::ranges::transform(terms, polys.begin(), poly);
    return arithmetic().sum(polys, context().basis(level));
  }

  auto next = terms.begin();
  std::size_t current = terms.empty() ? level : level_of(*next);
  rns::WeightedSum total = arithmetic().start_sum();
  Poly converted;
  for (;;) {
    const auto first = next;
    for (; next != terms.end() && level_of(*next) == current; ++next) total.add(*poly(*next), next->weight);
    if (current == level) break;
    const std::size_t lower = next != terms.end() ? level_of(*next) : level;
    if (current - level <= kMostDropsInOnePass) {
      for (; current > lower; --current)
        total.divide(context().basis(current)[current - 1], context().basis(current - 1));
      continue;
    }
    const bool is_alone = first == terms.begin() && next == first + 1 && first->weight == 1;
    converted = is_alone
                    ? arithmetic().rescaled(*poly(*first), context().basis(lower))
                    : arithmetic().rescale(total.evaluate(context().basis(current)), context().basis(lower));
    if (next == terms.end() && plaintext == nullptr) return converted;
    total = arithmetic().start_sum();
    total.add(converted, 1);
    current = lower;
  }
  if (plaintext != nullptr) add_scaled_plaintext(total, context().basis(level), plain_modulus(), *plaintext);
  return total.evaluate(context().basis(level));
}

Ciphertext Evaluator::sum(std::vector<Term> terms, const SmallPoly* plaintext, std::size_t level) const {
  std::ranges::sort(terms, std::greater<>(), level_of);
  ensure(terms.empty() || level_of(terms.back()) >= level, "a sum never raises a level");
  Ciphertext total;
  for (std::size_t part = 0; part < context().parts(); ++part)
    total.parts.push_back(sum_part(terms, part, level, part == 0 ? plaintext : nullptr));
  return total;
}

Ciphertext Evaluator::pack(const std::vector<Term>& terms, std::size_t level) const {
  Ciphertext total = sum({}, nullptr, level);
  for (std::size_t index = 0; index < terms.size(); ++index)
    add_times_monomial(arithmetic(), total, sum({terms[index]}, nullptr, level),
                       ring::bit_reversed(index, context().shape().dimension));
  return total;
}

void Evaluator::add(Ciphertext& total, const Ciphertext& term) const {
  for (std::size_t part = 0; part < context().parts(); ++part)
    arithmetic().add(total.parts[part], {&term.parts[part]});
}

Word Evaluator::mask_factor(std::size_t level, Word nonce) const {
  if (level == context().key_primes()) return 1 + nonce % (Word{1} << kTopMaskBits);
  return 1 + nonce % (context().basis(level + 1)[context().has_digits() ? 0 : level].value - 1);
}

Ciphertext Evaluator::mask(std::size_t level, Word nonce) const {
  // Dropping one more prime divides out the factor by which the key's error grows.
  const Basis wider = context().basis(std::min(level + 1, context().key_primes()));
  Ciphertext mask;
  for (const Poly& part : evaluation_key().public_key.parts)
    mask.parts.push_back(arithmetic().rescale(arithmetic().scaled(part, mask_factor(level, nonce), wider),
                                              context().basis(level)));
  return mask;
}

std::unique_ptr<rlwe::Gadget> Evaluator::gadget(const KeySwitch& method) const {
  const Basis key_basis = context().basis(method.key_primes);
  if (method.word_bits > 0) return std::make_unique<rlwe::WordGadget>(method.word_bits, key_basis);
  return std::make_unique<rlwe::RnsGadget>(
      context().runs(context().row_ends()),
      context().runs(context().digit_ends(method.level, method.digit_primes)), key_basis);
}

PreparedKey Evaluator::prepare_key(const KeySwitch& method) const {
  return rlwe::KeySwitcher(ring(), evaluation_key().relinearisation, gadget(method));
}

/// Each share of the sum has a modulus of its own, and has to be multiplied by all the other primes. No
/// factor goes into a key, so that one serves many methods: the rescaling applies that of the last share, and
/// the earlier ones make up for it.
Ciphertext Evaluator::join(const std::vector<Factors>& terms, const mpz_class& factor, Poly square,
                           const PreparedKey& key, const ProductMethod& method,
                           const rlwe::Shifts& shifts) const {
  const Basis own = context().basis(method.tensor);
  const Basis key_basis = context().basis(method.relinearisation.key_primes);
  const Basis shift_basis = shifts.keys.empty() ? Basis() : shifts.key_basis();
  Basis all = own.followed_by(key_basis.without(own));
  all = all.followed_by(shift_basis.without(all));
  const auto on = [&all](const Basis& some, const mpz_class& there, const mpz_class& elsewhere) {
    const mpz_class rest = all.without(some).product();
    return mpz_class(elsewhere + (there - elsewhere) * rest * rns::inverse(rest, some));
  };
  const mpz_class own_factor = on(own, factor * all.without(own).product(), 1);
  const mpz_class key_factor = all.without(key_basis).product();

  ring::FurtherTerms further{.factor_before_digits = own_factor * rns::inverse(key_factor, key_basis)};
  if (!shifts.keys.empty()) {
    further.scaled = shifts.key_terms();
    further.scale = all.without(shift_basis).product() * rns::inverse(own_factor, shift_basis);
  }
  Ciphertext product{.parts = std::get<rlwe::KeySwitcher>(key).apply_with(*gadget(method.relinearisation),
                                                                          std::move(square), all,
                                                                          tensor_terms(terms), further)};
  const Basis result = context().basis(method.result_level);
  const mpz_class last_factor = on(key_basis, key_factor, own_factor) % all.product() + all.product();
  for (Poly& part : product.parts) part = arithmetic().rescale(std::move(part), result, last_factor);
  if (shifts.keys.empty()) return product;

  if (shifts.value->body.basis() == result) {
    shifts.add_bodies(ring(), product.parts[0]);
  } else {
    Poly bodies = arithmetic().zero(shifts.value->body.basis());
    shifts.add_bodies(ring(), bodies);
    bodies = arithmetic().rescale(std::move(bodies), result);
    arithmetic().add(product.parts[0], {&bodies});
  }
  return product;
}

Ciphertext Evaluator::relinearise(std::vector<Poly> rest, Poly square, const PreparedKey& key,
                                  const ProductMethod& method) const {
  const std::unique_ptr<rlwe::Gadget> digits = gadget(method.relinearisation);
  Ciphertext product{.parts = std::get<rlwe::KeySwitcher>(key).apply_with(*digits, std::move(square),
                                                                          digits->key_basis(), {}, {})};
  for (Poly& part : product.parts)
    part = arithmetic().rescale(std::move(part), context().basis(method.result_level));
  if (!rest.empty()) add(product, {.parts = std::move(rest)});
  return product;
}

std::vector<ring::SumOfProducts> tensor_terms(const std::vector<Factors>& terms) {
  std::vector<ring::SumOfProducts> sums(2);
  for (const auto& [left, right] : terms) {
    const Operand* a = left->parts.data();
    const Operand* b = right->parts.data();
    sums[0].push_back({&a[0], &b[0]});
    sums[1].insert(sums[1].end(), {{&a[0], &b[1]}, {&a[1], &b[0]}});
  }
  return sums;
}

Poly tensor_square(const Ring& ring, const std::vector<Factors>& terms, const Basis& basis) {
  ring::SumOfProducts sum;
  for (const auto& [left, right] : terms) {
    ensure(basis.without(left->parts[0].basis()).empty() && left->tensor == right->tensor,
           "both operands were lifted for this product");
    sum.push_back({&left->parts.back(), &right->parts.back()});
  }
  return std::move(ring.evaluate({sum}, basis).front());
}

void Evaluator::centre(SmallPoly& plaintext) const {
  const auto t = static_cast<std::int64_t>(plain_modulus());
  for (std::int64_t& coefficient : plaintext) coefficient -= 2 * coefficient > t ? t : 0;
}

Ciphertext Evaluator::multiply_plain(const Ciphertext& value, SmallPoly plaintext, std::size_t level) const {
  centre(plaintext);
  const Ring& products = context().is_in_montgomery_form() ? ring().montgomery() : ring();
  const Basis basis = context().basis(level);
  const Operand factor = products.to_operand(plaintext, basis);
  Ciphertext product;
  for (std::size_t part = 0; part < context().parts(); ++part)
    product.parts.push_back(
        products.multiply(products.to_operand(sum_part({{&value}}, part, level)), factor, basis));
  return product;
}

Rotator Evaluator::prepare_rotation(const ring::Rotation& rotation, const rlwe::SwitchingKey& key,
                                    const KeySwitch& method) const {
  ensure(method.key_primes <= context().rotation_primes(), "a rotation key has the method's primes");
  return {rotation.order, {ring(), rotation.exponent, key, gadget(method)}};
}

Ciphertext Evaluator::rescaled(const Ciphertext& value, std::size_t level) const {
  Ciphertext result;
  for (const Poly& part : value.parts)
    result.parts.push_back(arithmetic().rescaled(part, context().basis(level)));
  return result;
}

rlwe::Hoisted Evaluator::hoist(const Ciphertext& value, const Hoisting& method) const {
  const std::size_t first = context().first_spare(method.level);
  const Basis spare = context().basis(first + method.spare_primes).slice(first, method.spare_primes);
  return {
      ring(), rescaled(value, method.level),
      rlwe::RnsGadget(context().word_rows(method.level), context().word_rows(method.level, method.digit_rows),
                      context().basis(method.level).followed_by(spare))};
}

Ciphertext Evaluator::sum_slots(const Ciphertext& value, const std::vector<Rotator>& stages,
                                const KeySwitch& method) const {
  Ciphertext total = rescaled(value, method.level);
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

/// The last stage negates Y = X^(n / 2^stages), so a + Y b plus the image of a - Y b has that stage of both
/// sums.
Ciphertext Evaluator::sum_slots(std::span<const Ciphertext* const> values, std::span<const Rotator> stages,
                                const KeySwitch& method) const {
  if (stages.empty()) return rescaled(*values[0], method.level);
  const std::size_t half = std::min(values.size(), std::size_t{1} << (stages.size() - 1));
  std::array<Ciphertext, 2> sums;
  parallel_for(half < values.size() ? 2 : 1, [&](std::size_t side) {
    sums.at(side) = sum_slots(side == 0 ? values.first(half) : values.subspan(half),
                              stages.first(stages.size() - 1), method);
  });
  if (half == values.size()) {
    add(sums[0], stages.back().step.apply(sums[0]));
    return std::move(sums[0]);
  }
  Ciphertext shifted = sum({}, nullptr, method.level);
  add_times_monomial(arithmetic(), shifted, sums[1], context().shape().dimension >> stages.size());
  const Ciphertext image =
      stages.back().step.apply(sum({{sums.data()}, {&shifted, -1}}, nullptr, method.level));
  return sum({{sums.data()}, {&shifted}, {&image}}, nullptr, method.level);
}

}  // namespace hetool::exact
