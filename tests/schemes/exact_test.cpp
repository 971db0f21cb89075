#include <cmath>
#include <memory>

#include "ring/catalogue.h"
#include "rns/primes.h"
#include "schemes/exact/evaluator.h"
#include "schemes/exact/levels.h"
#include "support/catch.h"
#include "support/polys.h"
#include "support/schoolbook_ring.h"

using namespace hetool;
using exact::Basis;
using exact::Side;
using exact::SmallPoly;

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
  Lab(std::size_t index, Word t, std::size_t row_primes, const SecretDistribution& secret)
      : ring_(make_ring(index)),
        primes_(rns::largest_primes(kTop + 2, ring_->shape().prime_step)),
        setting_({ring_->shape(), {t}, primes_.prefix(kTop), primes_.slice(kTop, 2), row_primes, secret}),
        model_(setting_),
        secret_(rlwe::draw_secret(*ring_, secret, 3.2)),
        key_(*ring_, secret_, primes_, 3.2),
        evaluation_key_(rlwe::make_evaluation_key(key_, setting_.runs(setting_.row_ends()))),
        evaluator_(*ring_, setting_, evaluation_key_, t) {}

  [[nodiscard]] const exact::NoiseModel& model() const { return model_; }

  SmallPoly draw_plaintext(test::Fill fill) {
    SmallPoly plaintext(ring_->shape().dimension);
    for (std::int64_t& value : plaintext)
      value = static_cast<std::int64_t>(test::draw_residue(evaluator_.plain_modulus(), fill, random_));
    return plaintext;
  }

  Tracked encrypt(test::Fill fill, bool with_secret = false) {
    const Basis chain = setting_.basis(kTop);
    Tracked fresh{
        with_secret
            ? rlwe::SecretKey(*ring_, secret_, chain, 3.2).encrypt_zero()
            : rlwe::PublicKey(*ring_, key_.encrypt_zero(), setting_.basis(setting_.encryption_primes()),
                              chain, setting_.secret(), 3.2)
                  .encrypt_zero(),
        draw_plaintext(fill), with_secret ? model_.fresh_from_secret_key() : model_.fresh_from_public_key()};
    exact::add_plaintext(*ring_, evaluator_.plain_modulus(), fresh.ciphertext, fresh.plaintext);
    return fresh;
  }

  /// The first term has the weight, and the others 1.
  [[nodiscard]] Tracked sum(const std::vector<const Tracked*>& terms, const SmallPoly& plaintext,
                            std::size_t level, std::int64_t weight = 1) const {
    std::vector<exact::Evaluator::Term> ciphertexts;
    std::vector<exact::NoiseModel::Term> estimates;
    SmallPoly total = plaintext;
    const auto t = static_cast<std::int64_t>(evaluator_.plain_modulus());
    for (const Tracked* term : terms) {
      ciphertexts.push_back({&term->ciphertext, exact::centred(weight, t)});
      estimates.push_back({&term->estimate, model_.weight_bits(weight)});
      for (std::size_t i = 0; i < total.size(); ++i)
        total[i] = ((total[i] + weight * term->plaintext[i]) % t + t) % t;
      weight = 1;
    }
    return {evaluator_.sum(ciphertexts, &plaintext, level), total, model_.sum(estimates, true, level)};
  }

  Tracked multiply(const Tracked& a, const Tracked& b, const exact::ProductMethod& method) {
    const std::size_t level = method.tensor.level;
    const auto lift = [&](const Tracked& x, Side side) {
      return evaluator_.lift(x.ciphertext, evaluator_.mask(level, random_()), side, method.tensor);
    };
    const auto bound = [&](const Tracked& x, Side side) {
      return model_.lift(x.estimate, model_.mask(level), side, method.tensor);
    };
    return {evaluator_.multiply(lift(a, Side::left), lift(b, Side::right),
                                evaluator_.prepare_key(method.relinearisation), method),
            plain_product(a.plaintext, b.plaintext),
            model_.multiply(bound(a, Side::left), bound(b, Side::right), method)};
  }

  void check(const Tracked& value) const {
    const exact::Decryption decryption = exact::decrypt(evaluator_.plain_modulus(), key_, value.ciphertext);
    const double predicted = model_.budget_bits(value.estimate.noise);
    REQUIRE(predicted > exact::kMinBudgetBits);
    CHECK(decryption.plaintext == value.plaintext);
    CHECK(predicted <= decryption.budget_bits);
    if (const auto* schoolbook = dynamic_cast<const test::SchoolbookRing*>(ring_.get()))
      CHECK(std::abs(exact_budget(*schoolbook, value) - decryption.budget_bits) < 0.01);
  }

 private:
  static std::unique_ptr<ring::Ring> make_ring(std::size_t index) {
    if (const ring::RingShape* shape = ring::find_ring(index, index % 2 == 0 ? 3 : 2))
      return ring::make_ring(*shape, kernels::default_backend());
    return std::make_unique<test::SchoolbookRing>(index);
  }

  /// Two primes hold the product over the integers.
  [[nodiscard]] SmallPoly plain_product(const SmallPoly& a, const SmallPoly& b) const {
    const Basis basis = primes_.prefix(2);
    SmallPoly product;
    for (const mpz_class& value :
         test::to_integers(ring_->multiply(ring_->to_operand(a, basis), ring_->to_operand(b, basis), basis)))
      product.push_back(
          static_cast<std::int64_t>(mpz_fdiv_ui(value.get_mpz_t(), evaluator_.plain_modulus())));
    return product;
  }

  /// From the distance of t (c0 + c1 s) to Q m, all in GMP.
  [[nodiscard]] double exact_budget(const test::SchoolbookRing& ring, const Tracked& value) const {
    const mpz_class q = value.ciphertext.basis().product();
    const Word t = evaluator_.plain_modulus();
    const std::vector<mpz_class> first = test::to_integers(value.ciphertext.parts[0]);
    const std::vector<mpz_class> second = ring.product(test::to_integers(value.ciphertext.parts[1]), secret_);
    mpz_class largest = 0;
    for (std::size_t i = 0; i < first.size(); ++i)
      largest = std::max(
          largest, mpz_class(abs(test::centred(t * (first[i] + second[i]) - q * value.plaintext[i], t * q))));
    return largest == 0 ? std::log2(q.get_d()) : std::log2(q.get_d() / 2 / largest.get_d());
  }

  std::unique_ptr<ring::Ring> ring_;
  Basis primes_;
  exact::Setting setting_;
  exact::NoiseModel model_;
  SmallPoly secret_;
  rlwe::SecretKey key_;
  exact::EvaluationKey evaluation_key_;
  exact::Evaluator evaluator_;
  test::Random random_{1};
};

/// Three schoolbook rings, one of them of three primes and one a power of two; then the engine's own.
Lab make_lab() {
  const std::size_t index = GENERATE(85, 357, 128, 3855, 4369, 2048);
  const Word t = GENERATE(2, 257);
  const bool unusual = (index % 3 == 0) == (t == 2);
  UNSCOPED_INFO("index " << index << ", t " << t);
  return {index, t, unusual ? std::size_t{2} : 1,
          SecretDistribution::parse(unusual && index > 1000 ? (t == 2 ? "gaussian" : "binary") : "ternary")};
}

}  // namespace

TEST_CASE("fresh ciphertexts, and sums across levels, decrypt within their bounds") {
  Lab lab = make_lab();
  for (const test::Fill fill : test::kFills) {
    const Tracked a = lab.encrypt(fill);
    const Tracked b = lab.encrypt(fill, true);
    lab.check(a);
    lab.check(b);
    const Tracked lower = lab.sum({&a, &a, &b}, lab.draw_plaintext(fill), 3);
    lab.check(lower);
    lab.check(lab.sum({&lower, &b}, lab.draw_plaintext(fill), 3));
    lab.check(lab.sum({&a, &lower}, lab.draw_plaintext(fill), 1));
    lab.check(lab.sum({&lower, &a, &b}, lab.draw_plaintext(fill), 2, -101));
    lab.check(lab.sum({&a, &lower}, lab.draw_plaintext(fill), 2, 127));
    lab.check(lab.sum({}, lab.draw_plaintext(fill), 2));
  }
}

TEST_CASE("products are right under every way of relinearising") {
  Lab lab = make_lab();
  const std::vector<exact::ProductMethod> methods{{{5, 10}, {5, 1, 7, 10}, 5}, {{5, 10}, {5, 2, 7, 10}, 4},
                                                  {{5, 9}, {5, 1, 6, 9}, 5},   {{4, 8}, {4, 3, 7, 8}, 4},
                                                  {{3, 7}, {4, 3, 6, 7}, 2},   {{3, 6}, {2, 2, 4, 6}, 1},
                                                  {{2, 4}, {2, 1, 3, 4}, 2}};
  for (const test::Fill fill : test::kFills) {
    const Tracked a = lab.encrypt(fill);
    const Tracked b = lab.encrypt(fill, true);
    for (const exact::ProductMethod& method : methods) lab.check(lab.multiply(a, b, method));
  }
}

TEST_CASE("squaring goes on for as long as the model allows, while limbs drop") {
  Lab lab = make_lab();
  Tracked value = lab.encrypt(test::Fill::random);
  std::size_t depth = 0;
  for (;; ++depth) {
    const double size = value.estimate.noise.size_bits();
    Tracked next =
        lab.multiply(value, value, exact::choose_product(lab.model(), size - 3, size, value.estimate.level));
    if (lab.model().budget_bits(next.estimate.noise) <= exact::kMinBudgetBits) break;
    lab.check(next);
    value = std::move(next);
  }
  CHECK(depth >= 7);
  CHECK(value.estimate.level <= 2);
}
