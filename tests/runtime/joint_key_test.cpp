#include "rlwe/joint_key.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <set>
#include <utility>

#include "language/syntax/parser.h"
#include "runtime/file_checks.h"
#include "runtime/joint_bench.h"
#include "support/random_programs.h"
#include "support/statistics.h"

using namespace hetool;

namespace {

search::Request toy_request(const std::string& program, const std::vector<ColumnSpec>& columns,
                            const std::string& scheme) {
  search::Request request{.circuits = {language::parse("-e", program, language::Inputs::from_files)},
                          .columns = columns};
  request.scheme = scheme;
  request.rows = 1000;
  request.ring_dimension = 1024;
  request.security_bits = 1;
  return request;
}

/// The coefficients, centred, over 2^bits.
std::vector<double> scaled_coefficients(const rns::Poly& poly, double bits) {
  const mpz_class modulus = poly.basis().product();
  std::vector<double> values;
  for (const mpz_class& value : test::to_integers(poly))
    values.push_back(test::centred(value, modulus).get_d() / std::exp2(bits));
  return values;
}

}  // namespace

TEST_CASE("every quorum has all the pieces, and every smaller set lacks one") {
  for (std::size_t count = 2; count <= kMaxPartiesWithQuorum; ++count)
    for (std::size_t quorum = 2; quorum <= count; ++quorum) {
      const std::vector<Parties::Set> pieces = Parties{std::vector<std::string>(count), quorum}.pieces();
      for (Parties::Set set = 0; set >> count == 0; ++set)
        CHECK(std::ranges::all_of(pieces, [set](Parties::Set holders) { return (holders & set) != 0; }) ==
              std::cmp_greater_equal(std::popcount(set), quorum));
    }
}

TEST_CASE("a joint key keeps to its bound on noise, and every quorum opens a result", "[long]") {
  using Sizes = std::pair<std::size_t, std::size_t>;
  const auto [count, quorum] = GENERATE(Sizes{2, 2}, Sizes{3, 2}, Sizes{3, 3}, Sizes{7, 4}, Sizes{16, 16});
  const std::string scheme = GENERATE("bfv", "bgv", "ckks");
  CAPTURE(count, quorum, scheme);
  const ColumnSpec column = ColumnSpec::parse("x:u3");
  const search::Request request = toy_request("total = sum(x * x * x * (x + 1))", {column}, scheme);
  const test::JointBench bench(request, count, quorum);
  test::Random random(count);
  const test::Numbers values = test::draw_column(column.type, 1000, random);
  mpz_class total;
  for (const mpz_class& x : values) total += x * x * x * (x + 1);
  bench.encrypt(test::table_of({column}, {values}), "x");
  bench.evaluate(request.circuits[0], {"x"}, {}, "total");

  const auto measured = [&](const std::string& name) {
    const format::ContainerReader file = bench.open(name);
    const runtime::Decrypted result =
        runtime::decrypt_table(runtime::Opener{bench.whole_secret(), false}, file, {});
    CHECK(result.measured_budget_bits >= runtime::predicted_budget_bits(file));
    return result.measured_budget_bits;
  };
  measured("x");
  const double unflooded_bits = measured("total");

  bench.write_parts("total");
  const Parties::Set all = (Parties::Set{1} << count) - 1;
  for (Parties::Set set = count > kMaxPartiesWithQuorum ? all - 2 : 1; set <= all; ++set) {
    CAPTURE(set);
    if (std::cmp_less(std::popcount(set), quorum)) {
      CHECK_THROWS_AS(bench.decrypt_by(set, "total"), Error);
      continue;
    }
    const runtime::Decrypted result = bench.decrypt_by(set, "total");
    CHECK(test::values_of(result.table)[0][0] == total);
    CHECK(result.measured_budget_bits < unflooded_bits - rlwe::flood_gain_bits());
  }
}

TEST_CASE("the pieces of fewer than a quorum do not decrypt") {
  const ColumnSpec column = ColumnSpec::parse("x:u8");
  const test::JointBench bench(toy_request("y = x + 1", {column}, "bfv"), 4, 3);
  test::Random random(1);
  bench.encrypt(test::random_table(column, 1000, random), "x");
  for (Parties::Set set = 1; set < 16; ++set) {
    std::map<std::size_t, rns::SmallPoly> known;
    for (const runtime::Share& share : bench.shares) {
      const std::vector<SecretSeed> seeds = share.held_pieces(bench.open("eval.key"));
      for (std::size_t index = 0; Parties::has(set, share.party()) && index < seeds.size(); ++index)
        known[share.parties().pieces_of(share.party())[index]] = share.piece_from(seeds[index]);
    }
    runtime::Opener opener{rns::SmallPoly(1024)};
    for (const auto& [piece, secret] : known)
      std::ranges::transform(opener.secret, secret, opener.secret.begin(), std::plus());
    CHECK(runtime::decrypt_table(opener, bench.open("x"), {.unchecked = true}).doubt.has_value() ==
          (std::popcount(set) < 3));
  }
}

TEST_CASE(
    "a part is its piece's product plus a Gaussian of the planned width, which no other ciphertext gets") {
  const ColumnSpec column = ColumnSpec::parse("x:u8");
  const search::Request request = toy_request("y = x * x", {column}, GENERATE("bfv", "ckks"));
  const test::JointBench bench(request, 2, 2);
  test::Random random(1);
  bench.encrypt(test::random_table(column, 8192, random), "x");
  bench.evaluate(request.circuits[0], {"x"}, {}, "y");
  bench.write_parts("y");

  const format::ContainerReader result = bench.open("y");
  const Parameters& parameters = result.header().parameters;
  const auto ring = parameters.make_ring(kernels::default_backend());
  const double bits = drivers::scheme_of(parameters)
                          .flooded_by_parts(parameters, result.header().columns[0])
                          .floods[0]
                          .deviation_bits();
  std::vector<double> floods;
  for (const runtime::Share& share : bench.shares)
    for (std::uint64_t position = 0; position < result.layout().chunks(); ++position) {
      rlwe::Ciphertext value = result.read_ciphertext(position);
      value.parts[0] = std::move(bench.open(share.name() + ".part").read_ciphertext(position).parts[0]);
      ring->arithmetic().scale(value.parts[1], -1);
      std::ranges::copy(
          scaled_coefficients(*rlwe::SecretKey(*ring, share.secret(), value.basis(), 1).phase(value), bits),
          std::back_inserter(floods));
    }
  const double deviation = std::sqrt(std::inner_product(floods.begin(), floods.end(), floods.begin(), 0.0) /
                                     static_cast<double>(floods.size()));
  REQUIRE(deviation > 0.85);
  CHECK(deviation < 1.03);
  for (double& flood : floods) flood /= deviation;
  test::check_mean(floods.size(), 3, 96, [&](std::size_t i) { return std::pow(floods[i], 4); });
  for (const std::size_t lag : {std::size_t{1}, std::size_t{1024}, floods.size() / 2})
    test::check_mean(floods.size() - lag, 0, 1, [&](std::size_t i) { return floods[i] * floods[i + lag]; });
}

TEST_CASE("no two rows of any keys have the same mask") {
  const test::JointBench bench(toy_request("y = sum(x * x)", {ColumnSpec::parse("x:u8")}, "bfv"), 2, 2);
  std::set<Seed> masks;
  std::size_t rows = 0;
  const format::ContainerReader key = bench.open("eval.key");
  for (; rows < key.layout().chunks(); ++rows) {
    const format::ChunkLayout::Place place = key.layout().locate(rows);
    masks.insert(bench.shares[0].randomness_for(key.header().keys[place.column])(place.wire).mask);
  }
  CHECK(rows > 3);
  CHECK(masks.size() == rows);
}
