#include <cmath>
#include <deque>
#include <memory>
#include <numeric>

#include "ring/catalogue.h"
#include "rns/primes.h"
#include "schemes/exact/decryption.h"
#include "schemes/exact/levels.h"
#include "schemes/exact/variants.h"
#include "support/catch.h"
#include "support/polys.h"
#include "support/schoolbook_ring.h"

using namespace hetool;
using exact::Basis;
using exact::Side;
using exact::SmallPoly;
using exact::Variant;

namespace {

constexpr std::size_t kTop = 5;

/// A ciphertext beside what it should hold and what the model says of it.
struct Tracked {
  exact::Ciphertext ciphertext;
  SmallPoly plaintext;
  exact::Estimate estimate;
};

/// Knows the ring only by its interface, but for the independent check that a schoolbook ring allows.
class Lab {
 public:
  /// `constants` has no ring and no primes yet.
  Lab(std::size_t index, exact::Constants constants, std::size_t primes, std::size_t special_primes)
      : ring_(make_ring(index)),
        primes_(rns::largest_primes(kTop + 2, std::lcm(ring_->shape().prime_step, index))),
        context_(complete(std::move(constants), primes, special_primes)),
        model_(context_),
        cipher_(exact::make_cipher(*ring_, context_)),
        keys_(cipher_->make_keys()),
        evaluator_(
            exact::make_evaluator({ring_.get(), &context_, &keys_.evaluation, context_.plain_moduli()[0]})) {}

  [[nodiscard]] const exact::NoiseModel& model() const { return model_; }

  SmallPoly draw_plaintext(test::Fill fill) {
    SmallPoly plaintext(ring_->shape().dimension);
    for (std::int64_t& value : plaintext)
      value = static_cast<std::int64_t>(test::draw_residue(evaluator_->plain_modulus(), fill, random_));
    return plaintext;
  }

  Tracked encrypt(test::Fill fill, bool with_secret = false) {
    Tracked fresh{(with_secret ? cipher_->secret_encryptor(keys_.secret)
                               : cipher_->public_encryptor(keys_.evaluation.public_key))
                      ->encrypt_zero(),
                  draw_plaintext(fill),
                  with_secret ? model_.fresh_from_secret_key() : model_.fresh_from_public_key()};
    cipher_->add_plaintext(evaluator_->plain_modulus(), fresh.ciphertext, fresh.plaintext);
    return fresh;
  }

  /// The first term has the weight, and the others 1.
  [[nodiscard]] Tracked sum(const std::vector<const Tracked*>& terms, const SmallPoly& plaintext,
                            std::size_t level, std::int64_t weight = 1) const {
    std::vector<exact::Evaluator::Term> ciphertexts;
    std::vector<exact::NoiseModel::Term> estimates;
    SmallPoly total = plaintext;
    const auto t = static_cast<std::int64_t>(evaluator_->plain_modulus());
    for (const Tracked* term : terms) {
      ciphertexts.push_back({&term->ciphertext, exact::centred(weight, t)});
      estimates.push_back({&term->estimate, model_.weight_bits(weight)});
      for (std::size_t i = 0; i < total.size(); ++i)
        total[i] = ((total[i] + weight * term->plaintext[i]) % t + t) % t;
      weight = 1;
    }
    return {evaluator_->sum(ciphertexts, &plaintext, level), total, model_.sum(estimates, true, level)};
  }

  /// The sum of `count` such products, each with masks of its own.
  Tracked multiply(const Tracked& a, const Tracked& b, const exact::ProductMethod& method,
                   std::int64_t count = 1) {
    const auto lift = [&](const Tracked& x, Side side) {
      if (!model_.rules().masks()) return evaluator_->lift(x.ciphertext, nullptr, side, method.tensor);
      const exact::Ciphertext mask = evaluator_->mask(method.tensor.level, random_());
      return evaluator_->lift(x.ciphertext, &mask, side, method.tensor);
    };
    const exact::Estimate left = model_.lift(a.estimate, Side::left, method.tensor);
    const exact::Estimate right = model_.lift(b.estimate, Side::right, method.tensor);
    std::deque<exact::Lifted> lifted;
    std::vector<exact::Factors> terms;
    std::vector<const exact::Estimate*> bounds;
    for (std::int64_t term = 0; term < count; ++term) {
      terms.push_back(
          {&lifted.emplace_back(lift(a, Side::left)), &lifted.emplace_back(lift(b, Side::right))});
      bounds.insert(bounds.end(), {&left, &right});
    }
    SmallPoly product = plain_product(a.plaintext, b.plaintext);
    for (std::int64_t& value : product)
      value = count * value % static_cast<std::int64_t>(evaluator_->plain_modulus());
    return {evaluator_->multiply(terms, evaluator_->prepare_key(method.relinearisation), method, {}), product,
            model_.multiply(bounds, method)};
  }

  /// The sum of its packed words' rotations, which move the coefficients the other way.
  [[nodiscard]] Tracked rotate(const Tracked& a, const std::vector<std::size_t>& amounts,
                               const exact::Hoisting& method) const {
    std::deque<rlwe::ShiftKey> keys;
    std::vector<const rlwe::ShiftKey*> pointers;
    SmallPoly total(a.plaintext.size());
    for (const std::size_t amount : amounts) {
      pointers.push_back(&keys.emplace_back(evaluator_->prepare_shift(
          amount,
          rlwe::make_rotation_key(*ring_, keys_.secret, context_.sigma(), context_.word_rotation(amount),
                                  context_.basis(context_.key_primes()), context_.word_rows(kTop)))));
      for (std::size_t i = 0; i < total.size(); ++i)
        total[(i + context_.word_shift(amount)) % total.size()] ^= a.plaintext[i];
    }
    const rlwe::Hoisted hoisted = evaluator_->hoist(a.ciphertext, method);
    return {evaluator_->rotate({&hoisted, pointers}), total,
            model_.rotate(a.estimate, method, amounts.size())};
  }

  [[nodiscard]] Tracked multiply_plain(const Tracked& a, const SmallPoly& factor, std::size_t level) const {
    return {evaluator_->multiply_plain(a.ciphertext, factor, level), plain_product(a.plaintext, factor),
            model_.multiply_plain(a.estimate, level)};
  }

  [[nodiscard]] Tracked raised(Tracked value) const {
    exact::raise(ring_->arithmetic(), context_, value.ciphertext, kTop);
    return value;
  }

  void check(const Tracked& value) const {
    const exact::Decryption decryption =
        exact::Decryptor(*cipher_, keys_.secret).decrypt(evaluator_->plain_modulus(), value.ciphertext);
    const double predicted = model_.visible_budget_bits(value.estimate.noise);
    REQUIRE(predicted > exact::kMinBudgetBits);
    CHECK(decryption.plaintext == value.plaintext);
    CHECK(predicted <= decryption.budget_bits);
    if (const auto* schoolbook = dynamic_cast<const test::SchoolbookRing*>(ring_.get());
        schoolbook != nullptr && context_.parts() == 2 && !context_.has_digits())
      CHECK(std::abs(exact_budget(*schoolbook, value) - decryption.budget_bits) < 0.01);
  }

 private:
  static std::unique_ptr<ring::Ring> make_ring(std::size_t index) {
    if (!ring::problem_with_ring(index, ring::Reduction::split))
      return ring::make_ring(ring::shape_of(index, ring::Reduction::split), kernels::default_backend());
    if (const ring::RingShape* shape = ring::find_ring(index, index % 2 == 0 ? 3 : 2))
      return ring::make_ring(*shape, kernels::default_backend());
    return std::make_unique<test::SchoolbookRing>(index);
  }

  [[nodiscard]] exact::Constants complete(exact::Constants constants, std::size_t primes,
                                          std::size_t special_primes) const {
    constants.shape = ring_->shape();
    constants.chain = primes_.prefix(primes);
    constants.special = primes_.slice(primes, special_primes);
    return constants;
  }

  /// Two primes hold the product over the integers.
  [[nodiscard]] SmallPoly plain_product(const SmallPoly& a, const SmallPoly& b) const {
    const Basis basis = primes_.prefix(2);
    SmallPoly product;
    for (const mpz_class& value :
         test::to_integers(ring_->multiply(ring_->to_operand(a, basis), ring_->to_operand(b, basis), basis)))
      product.push_back(
          static_cast<std::int64_t>(mpz_fdiv_ui(value.get_mpz_t(), evaluator_->plain_modulus())));
    return product;
  }

  /// From the distance of t (c0 + c1 s) to Q m, all in GMP.
  [[nodiscard]] double exact_budget(const test::SchoolbookRing& ring, const Tracked& value) const {
    const mpz_class q = value.ciphertext.basis().product();
    const Word t = evaluator_->plain_modulus();
    const std::vector<mpz_class> first = test::to_integers(value.ciphertext.parts[0]);
    const std::vector<mpz_class> second =
        ring.product(test::to_integers(value.ciphertext.parts[1]), keys_.secret);
    mpz_class largest = 0;
    for (std::size_t i = 0; i < first.size(); ++i)
      largest = std::max(
          largest, mpz_class(abs(test::centred(t * (first[i] + second[i]) - q * value.plaintext[i], t * q))));
    return largest == 0 ? std::log2(q.get_d()) : std::log2(q.get_d() / 2 / largest.get_d());
  }

  std::unique_ptr<ring::Ring> ring_;
  Basis primes_;
  exact::Context context_;
  exact::NoiseModel model_;
  std::unique_ptr<exact::Cipher> cipher_;
  exact::Keys keys_;
  std::unique_ptr<exact::Evaluator> evaluator_;
  test::Random random_{1};
};

/// Three schoolbook rings, one of them of three primes and one a power of two; then the engine's own.
Lab make_lab() {
  const std::size_t index = GENERATE(85, 357, 128, 3855, 4369, 2048);
  const Word t = GENERATE(2, 257);
  const bool unusual = (index % 3 == 0) == (t == 2);
  UNSCOPED_INFO("index " << index << ", t " << t);
  return {index,
          {.plain_moduli = {t},
           .row_primes = unusual ? std::size_t{2} : 1,
           .secret = SecretDistribution::parse(unusual && index > 1000 ? (t == 2 ? "gaussian" : "binary")
                                                                       : "ternary")},
          kTop,
          2};
}

Lab make_variant_lab() {
  struct Kind {
    Variant variant;
    std::size_t primes;
    std::size_t special_primes;
    std::size_t word_bits;
  };
  const Kind kind = GENERATE(
      Kind{Variant::hps, kTop, 0, 0}, Kind{Variant::hps, kTop, 0, 13}, Kind{Variant::hps, kTop, 1, 64},
      Kind{Variant::behz, kTop, 2, 0}, Kind{Variant::behz, kTop, 0, 50}, Kind{Variant::hpr, 1, 0, 0},
      Kind{Variant::hpr, 3, 0, 0}, Kind{Variant::bgv, kTop, 2, 0}, Kind{Variant::bgv, kTop, 0, 32},
      Kind{Variant::yashe, kTop, 0, 32}, Kind{Variant::yashe, kTop, 1, 0});
  const auto [index, t] =
      GENERATE(Catch::Generators::table<std::size_t, Word>({{3855, 2}, {2048, 257}, {2048, 2}}));
  UNSCOPED_INFO(name_of(kind.variant)
                << " on " << kind.primes << " + " << kind.special_primes << " primes, words of "
                << kind.word_bits << " bits, index " << index << ", t " << t);
  return {index,
          {.plain_moduli = {t},
           .variant = kind.variant,
           .word_bits = kind.word_bits,
           .digits = kind.variant == Variant::hpr ? kTop : 1},
          kind.primes,
          kind.special_primes};
}

/// Split rings with a short axis and without, in which a real and an imaginary part differ most.
Lab make_split_lab() {
  const auto [cofactor, secret, row_primes] =
      GENERATE(Catch::Generators::table<std::size_t, const char*, std::size_t>(
          {{3, "ternary", 2}, {3, "binary", 1}, {5, "gaussian", 1}, {15, "sparse:64", 2}}));
  UNSCOPED_INFO("cofactor " << cofactor << ", " << secret);
  return {cofactor * 65537,
          {.plain_moduli = {2},
           .row_primes = row_primes,
           .secret = SecretDistribution::parse(secret),
           .packed_bits = 64},
          kTop,
          2};
}

void check_sums(Lab lab) {
  for (const test::Fill fill : test::kFills) {
    const Tracked a = lab.encrypt(fill);
    const Tracked b = lab.encrypt(fill, true);
    lab.check(a);
    lab.check(b);
    const Tracked lower = lab.sum({&a, &a, &b}, lab.draw_plaintext(fill), 3);
    lab.check(lower);
    lab.check(lab.raised(lab.sum({&a}, lab.draw_plaintext(fill), 2)));
    lab.check(lab.sum({&lower, &b}, lab.draw_plaintext(fill), 3));
    lab.check(lab.sum({&a, &lower}, lab.draw_plaintext(fill), 1));
    lab.check(lab.sum({&lower, &a, &b}, lab.draw_plaintext(fill), 2, -101));
    lab.check(lab.sum({&a, &lower}, lab.draw_plaintext(fill), 2, 127));
    lab.check(lab.sum({}, lab.draw_plaintext(fill), 2));
    lab.check(lab.multiply_plain(lower, lab.draw_plaintext(fill), 2));
  }
}

/// How many squarings the model allows, each of them checked.
std::size_t check_squarings(Lab lab) {
  Tracked value = lab.encrypt(test::Fill::random);
  for (std::size_t depth = 0;; ++depth) {
    const double size = value.estimate.noise.size_bits();
    Tracked next = lab.multiply(
        value, value,
        lab.model().rules().choose(lab.model(), {size - 3, size + 3, value.estimate.level, size}));
    if (lab.model().budget_bits(next.estimate.noise) <= exact::kMinBudgetBits + 1) {
      CHECK(value.estimate.level <= 2);
      return depth;
    }
    lab.check(next);
    value = std::move(next);
  }
}

}  // namespace

TEST_CASE("fresh ciphertexts, and sums across levels, decrypt within their bounds", "[long]") {
  check_sums(make_lab());
}

TEST_CASE("they do so in every variant", "[long]") { check_sums(make_variant_lab()); }

TEST_CASE("products are right under every way of relinearising", "[long]") {
  Lab lab = make_lab();
  const auto method = [](std::size_t level, std::size_t primes, exact::KeySwitch key,
                         std::size_t result_level) {
    return exact::ProductMethod{{level, primes}, {key, true}, result_level};
  };
  const std::vector<exact::ProductMethod> methods{method(5, 10, {5, 1, 7}, 5), method(5, 10, {5, 2, 7}, 4),
                                                  method(5, 9, {5, 1, 6}, 5),  method(4, 8, {4, 3, 7}, 4),
                                                  method(3, 7, {4, 3, 6}, 2),  method(3, 6, {2, 2, 4}, 1),
                                                  method(2, 4, {2, 1, 3}, 2),  {{3, 6}, {{4, 1, 7}}, 3}};
  for (const test::Fill fill : test::kFills) {
    const Tracked a = lab.encrypt(fill);
    const Tracked b = lab.encrypt(fill, true);
    for (const exact::ProductMethod& each : methods) lab.check(lab.multiply(a, b, each));
  }
}

TEST_CASE("squaring goes on for as long as the model allows, while limbs drop", "[long]") {
  CHECK(check_squarings(make_lab()) >= 7);
}

TEST_CASE("it does so in every variant", "[long]") { CHECK(check_squarings(make_variant_lab()) >= 5); }

TEST_CASE("split rings keep to their bounds in sums and squarings", "[long]") {
  if (GENERATE(true, false))
    check_sums(make_split_lab());
  else
    CHECK(check_squarings(make_split_lab()) >= 7);
}

TEST_CASE("hoisted rotations are right at every level, with digits of any rows", "[long]") {
  Lab lab = make_split_lab();
  const Tracked a = lab.encrypt(test::Fill::random);
  for (const exact::Hoisting& method :
       {exact::Hoisting{5, 1, 2}, {5, 2, 1}, {3, 1, 1}, {3, 2, 3}, {2, 2, 2}, {1, 1, 1}})
    lab.check(lab.rotate(a, {1, 63, 8}, method));
  // As quiet as the planner asks for, and then through a product.
  const double size = a.estimate.noise.size_bits();
  const Tracked b = lab.rotate(a, {32}, exact::choose_hoisting(lab.model(), size + 70, kTop));
  CHECK((b.estimate.level == kTop - 1 && b.estimate.noise.size_bits() < size + 72));
  lab.check(
      lab.multiply(a, b, lab.model().rules().choose(lab.model(), {size + 70, size + 80, b.estimate.level})));
}

TEST_CASE("a sum of products is relinearised once, in each variant that can", "[long]") {
  Lab lab = make_variant_lab();
  if (!lab.model().rules().sums_products()) return;
  const Tracked a = lab.encrypt(test::Fill::random);
  const Tracked b = lab.encrypt(test::Fill::extremes, true);
  const double size = a.estimate.noise.size_bits();
  lab.check(lab.multiply(a, b, lab.model().rules().choose(lab.model(), {size - 3, size + 3, kTop, size}), 7));
}

TEST_CASE("HPR relinearises with whole digits or their residues, under any number of the key's digits",
          "[long]") {
  Lab lab(2048, {.plain_moduli = {257}, .variant = Variant::hpr, .digits = kTop}, 2, 0);
  const Tracked a = lab.encrypt(test::Fill::random);
  const Tracked b = lab.encrypt(test::Fill::random, true);
  for (const std::size_t digit_primes : {1, 2})
    for (const auto& [level, key_digits] :
         {std::pair<std::size_t, std::size_t>{5, 5}, {3, 3}, {3, 5}, {1, 2}})
      lab.check(lab.multiply(a, b, {{level, level}, {{level, digit_primes, key_digits}, true}, level}));
}
