#include "rns/base_converter.h"

#include "rns/conversion_tables.h"
#include "rns/primes.h"
#include "support/backends.h"
#include "support/catch.h"
#include "support/polys.h"

using namespace hetool;
using rns::BaseConverter;
using rns::Basis;
using rns::Poly;
using rns::Remainder;

namespace {

/// A block of residues and a block of digits, each a quarter from every fill.
constexpr std::size_t kCoefficients = 2 * kernels::kBlockWords;

using Columns = std::vector<std::size_t>;
using Integers = std::vector<mpz_class>;

Basis primes(std::size_t count, int bits, const Basis& taken = {}) {
  return rns::largest_primes(count, 2, taken, bits);
}

/// Sizes in no order, so that a row may be longer than the one before it.
Basis mixed_primes(std::size_t count, int most_bits, const Basis& taken = {}) {
  Basis basis;
  for (std::size_t i = 0; i < count; ++i) {
    const int bits =
        kernels::kMinPrimeBits + static_cast<int>(i * 13) % (most_bits - kernels::kMinPrimeBits + 1);
    basis = basis.followed_by(primes(1, bits, basis.followed_by(taken)));
  }
  return basis;
}

std::vector<const kernels::Backend*> backends_for(const Basis& from, const Basis& to) {
  std::vector<const kernels::Backend*> backends;
  if (std::ranges::none_of(from, &rns::Modulus::is_wide) && std::ranges::none_of(to, &rns::Modulus::is_wide))
    backends = test::all_backends();
  backends.push_back(&kernels::kScalarWideBackend);
  return backends;
}

mpz_class inverse(const mpz_class& value, const mpz_class& modulus) {
  mpz_class result;
  REQUIRE(mpz_invert(result.get_mpz_t(), value.get_mpz_t(), modulus.get_mpz_t()) != 0);
  return result;
}

/// A conversion of `factor` x by the remainder modulo `sources`, with inputs and what GMP makes of them.
struct Case {
  Case(const Basis& from, const Basis& sources, const mpz_class& factor)
      : x(from, kCoefficients), modulus(sources.product()), remainders(kCoefficients) {
    test::Random random(from.size());
    const auto draw = [&](const rns::Modulus& prime, std::size_t i) {
      return test::draw_residue(prime.value, test::kFills[i % test::kFills.size()], random);
    };
    for (const rns::Modulus& prime : from)
      for (std::size_t i = 0; i < kCoefficients; ++i) x.limb(prime)[i] = draw(prime, i);
    for (const rns::Modulus& prime : sources) {
      const mpz_class cofactor = modulus / prime.value;
      const mpz_class to_digit = factor * inverse(cofactor, prime.value);
      const mpz_class from_digit = inverse(to_digit, prime.value);
      for (std::size_t i = 0; i < kCoefficients; ++i) {
        Word& residue = x.limb(prime)[i];
        // The sums are at their extremes where the digits are, not the residues.
        if (i >= kCoefficients / 2) residue = rns::residue(from_digit * residue, prime);
        remainders[i] += cofactor * rns::residue(to_digit * residue, prime);
      }
    }
    for (const mpz_class& value : test::to_integers(x)) scaled.emplace_back(factor * value);
  }

  [[nodiscard]] Poly run(const BaseConverter& converter, const Basis& to) const {
    Poly result(to, kCoefficients);
    std::vector<const Word*> in;
    std::vector<Word*> out;
    for (const rns::Modulus& prime : x.basis()) in.push_back(x.limb(prime).data());
    for (const rns::Modulus& prime : to) {
      std::ranges::fill(result.limb(prime), ~Word{0});
      out.push_back(result.limb(prime).data());
    }
    converter.convert(in, out, kCoefficients);
    return result;
  }

  /// Either sign will do near half the modulus, so there the first prime of `result` decides. `finish` takes
  /// a position and its remainder to the value that is expected.
  template <typename Finish>
  [[nodiscard]] Poly expected(Remainder remainder, const Poly& result, Finish finish) const {
    const Basis& to = result.basis();
    Poly values(to, kCoefficients);
    for (std::size_t i = 0; i < kCoefficients; ++i) {
      mpz_class rest =
          remainder == Remainder::centred ? test::centred(remainders[i], modulus) : remainders[i];
      if (remainder == Remainder::centred && abs(rest) * 32768 >= modulus * 16383 &&
          rns::residue(finish(i, rest), to[0]) != result.limb(to[0])[i])
        rest -= sgn(rest) * modulus;
      const mpz_class value = finish(i, rest);
      for (const rns::Modulus& prime : to) values.limb(prime)[i] = rns::residue(value, prime);
    }
    return values;
  }

  Poly x;
  mpz_class modulus;
  /// The uncorrected ones.
  Integers remainders;
  Integers scaled;
};

/// The flat conversion, and each column count, must give what GMP does, alike on every back end.
template <typename Make, typename Finish>
void check(const Case& input, const Basis& to, Columns counts, Make make, Finish finish) {
  counts.insert(counts.end(), {BaseConverter::kFlat, BaseConverter::kFastest});
  for (const Remainder remainder : {Remainder::centred, Remainder::uncorrected}) {
    const Poly flat = input.run(make(kernels::kScalarWideBackend, remainder, BaseConverter::kFlat), to);
    const Poly expected = input.expected(remainder, flat, finish);
    for (const kernels::Backend* backend : backends_for(input.x.basis(), to))
      for (const std::size_t columns : counts) {
        CAPTURE(backend->name, input.x.basis().size(), to.size(), remainder, columns);
        CHECK(test::same_residues(input.run(make(*backend, remainder, columns), to), expected));
      }
  }
}

void check_extension(const Basis& from, const Basis& to, const Columns& counts, const mpz_class& factor = 1) {
  check(
      Case(from, from, factor), to, counts,
      [&](const kernels::Backend& backend, Remainder remainder, std::size_t columns) {
        return BaseConverter::extension(backend, from, to, factor, remainder, columns);
      },
      [](std::size_t /*position*/, const mpz_class& rest) { return rest; });
}

void check_rescaling(const Basis& from, const Basis& to, const Columns& counts, const mpz_class& factor) {
  const Case input(from, from.without(to), factor * to.without(from).product());
  check(
      input, to, counts,
      [&](const kernels::Backend& backend, Remainder remainder, std::size_t columns) {
        return BaseConverter::rescaling(backend, from, to, factor, remainder, columns);
      },
      [&](std::size_t position, const mpz_class& rest) -> mpz_class {
        return (input.scaled[position] - rest) / input.modulus;
      });
}

Columns up_to(std::size_t most) {
  Columns counts;
  for (std::size_t columns = 2; columns <= most; ++columns) counts.push_back(columns);
  return counts;
}

std::size_t fastest(const kernels::Backend& backend, std::size_t count, int bits) {
  const Basis from = primes(count, bits);
  return BaseConverter::extension(backend, from, primes(count, bits, from)).tables().columns();
}

}  // namespace

TEST_CASE("hierarchical and flat extensions agree with GMP at the sizes of Vollmer, Bigou and Tisserand",
          "[long]") {
  const auto check_size = [](std::size_t count, int bits, const Columns& counts) {
    const Basis from = primes(count, bits);
    check_extension(from, primes(count, bits, from), counts);
  };
  check_size(12, 62, up_to(12));
  check_size(25, 62, {2, 5, 7, 25});
  check_size(26, 30, {2, 3, 5, 13, 26});
  check_size(53, 30, {2, 5, 9, 52});
  check_size(54, 30, {2, 3, 6, 9, 18, 27});
  check_size(56, 29, {2, 4, 7, 8, 14, 28});
}

TEST_CASE("an extension takes any column count, with primes of any sizes and a factor", "[long]") {
  const std::size_t count = GENERATE(1, 2, 3, 4, 5, 7, 11, 12, 13, 17, 28, 29);
  const int bits = GENERATE(50, 62);
  const mpz_class factor("-123456789012345678901234567891");
  for (const Basis& from :
       {mixed_primes(count, bits), primes(count, bits), primes(count, kernels::kMinPrimeBits)}) {
    // Plaintext moduli may be tiny, and a target may be a source too.
    const Basis to =
        primes(2, bits, from).followed_by(rns::odd_basis({3, 65537})).followed_by(from.prefix(1));
    check_extension(from, to, up_to(count + 1), factor);
  }
}

TEST_CASE("the longest conversions of the widest primes overflow no sum", "[long]") {
  const std::size_t count = GENERATE(std::size_t{64}, kernels::kMaxConversionSources);
  const int bits = GENERATE(50, 62);
  const Basis from = primes(count, bits);
  const Basis to = primes(2, bits, from).followed_by(rns::odd_basis({3}));
  const Columns counts{2, 5, count / 2, count - 1, count};
  check_extension(from, to, counts);
  check_rescaling(from.followed_by(to.prefix(1)), to, counts, 65537);
}

TEST_CASE("rescaling agrees with GMP for either remainder and any column count") {
  const Basis all =
      GENERATE(primes(32, 30), primes(32, 50), primes(32, 62), mixed_primes(32, 50), mixed_primes(32, 62));
  const std::vector<std::pair<Basis, Basis>> cases{{all.prefix(2), all.prefix(1)},
                                                   {all, all.prefix(15)},
                                                   {all.prefix(9), all.slice(9, 9)},
                                                   {all.prefix(9), all.slice(4, 8)},
                                                   {all.prefix(3), all.prefix(5)}};
  for (const auto& [from, to] : cases) check_rescaling(from, to, {2, 3, 7}, 65537);
}

TEST_CASE("an uncorrected rescaling in place rounds down by less than the primes that it drops") {
  constexpr int kDropped = 14;
  const Basis from = primes(kDropped + 3, 40);
  const Basis to = from.prefix(3);
  const mpz_class divisor = from.without(to).product();
  for (const kernels::Backend* backend : backends_for(from, to))
    for (const std::size_t columns : {1, 4}) {
      Case input(from, from.without(to), 1);
      std::vector<const Word*> in;
      std::vector<Word*> out;
      for (const rns::Modulus& prime : from) in.push_back(input.x.limb(prime).data());
      for (const rns::Modulus& prime : to) out.push_back(input.x.limb(prime).data());
      BaseConverter::rescaling(*backend, from, to, 1, Remainder::uncorrected, columns)
          .convert(in, out, kCoefficients);
      const Integers after = test::to_integers(input.x);
      for (std::size_t i = 0; i < kCoefficients; ++i) {
        const mpz_class loss = test::centred(input.scaled[i] - after[i] * divisor, from.product());
        REQUIRE((loss >= 0 && loss < kDropped * divisor));
      }
    }
}

TEST_CASE("a hierarchy has the smaller tables that the paper counts") {
  const Basis from = primes(54, 30);
  const Basis to = primes(54, 30, from);
  for (const kernels::Backend* backend : backends_for(from, to)) {
    const BaseConverter flat = BaseConverter::extension(*backend, from, to, 1, Remainder::uncorrected, 1);
    CHECK(flat.tables().constant_bits() == (54 * 54 + 54) * 30);
    for (const std::size_t columns : {2, 3, 6, 9, 18, 27}) {
      const BaseConverter converter =
          BaseConverter::extension(*backend, from, to, 1, Remainder::uncorrected, columns);
      CHECK(converter.tables().columns() == columns);
      CHECK(converter.tables().constant_bits() == 54 * (columns + 54 / columns) * 30);
      CHECK(converter.tables().bytes() < flat.tables().bytes());
    }
  }
}

TEST_CASE("the engine takes a hierarchy just where many narrow primes pack into fewer limbs") {
  for (const kernels::Backend* backend : test::all_backends()) {
    CAPTURE(backend->name);
    // Paired sums leave a hierarchy nothing to gain there.
    CHECK((fastest(*backend, 54, 30) > 1) == (backend->lanes < 8));
    CHECK(fastest(*backend, 2, 30) == 1);
    CHECK(fastest(*backend, 16, 50) == 1);
  }
  CHECK(fastest(kernels::kScalarWideBackend, 25, 62) == 1);
}
