#include <filesystem>
#include <fstream>
#include <sstream>

#include "circuit/netlist/netlist.h"
#include "circuit/rewrite/simulation.h"

using namespace hetool;
using namespace hetool::test;

// Catch2 can skip a test from version 3.3 on.
#ifndef SKIP
#define SKIP(reason)               \
  do {                             \
    WARN("skipped: " << (reason)); \
    return;                        \
  } while (false)
#endif

namespace {

/// Public circuits that are no part of the project.
std::filesystem::path folder() {
  return std::filesystem::path(__FILE__).parent_path() / "../../../../shared/data/circuits";
}

Circuit benchmark(const std::string& name) {
  std::ostringstream bytes;
  bytes << std::ifstream(folder() / name, std::ios::binary).rdbuf();
  return netlist::read(netlist::recognise("", bytes.str()).value(), name, bytes.str());
}

mpz_class low_bits(const mpz_class& value, std::size_t bits) { return value % (mpz_class(1) << bits); }

Row truth(bool value) { return {value ? 1 : 0}; }

struct Expectation {
  std::string file;
  std::size_t written_depth = 0;
  /// Of the shallowest alternative, at most.
  std::size_t depth = 0;
  std::size_t products = 0;
  Row (*meaning)(const Row&) = nullptr;
};

std::vector<Expectation> expectations() {
  return {{"bristol/adder64.txt", 63, 7, 320, [](const Row& in) { return Row{low_bits(in[0] + in[1], 64)}; }},
          {"bristol/adder_32bit.txt", 63, 6, 140, [](const Row& in) { return Row{in[0] + in[1]}; }},
          {"bristol/mult64_mand.txt", 63, 14, 4400,
           [](const Row& in) { return Row{low_bits(in[0] * in[1], 64)}; }},
          {"bristol/zero_equal.txt", 6, 6, 63, [](const Row& in) { return truth(in[0] == 0); }},
          {"bristol/logic-or-4-bit.txt", 2, 2, 3, [](const Row& in) { return truth(in[0] + in[1] != 0); }},
          {"bristol/compare-lt-32-bit-unsigned-old.txt", 22, 6, 90,
           [](const Row& in) { return truth(in[0] < in[1]); }},
          {"bristol/FP-eq.txt", 9, 9, 315},
          {"netlists/adder.aig", 255, 8, 750,
           [](const Row& in) {
             return Row{low_bits(in[0] + in[1], 128), (in[0] + in[1]) >> 128};
           }},
          {"netlists/halfadder.aag", 2, 1, 1,
           [](const Row& in) {
             return Row{in[0] ^ in[1], in[0] & in[1]};
           }},
          {"netlists/ctrl.aig", 10, 4, 90},
          {"netlists/dec.aig", 3, 3, 304},
          {"netlists/int2float_size_2024.blif", 38, 13, 350}};
}

}  // namespace

TEST_CASE("public circuits mean what they should, and get shallow", "[long]") {
  if (!std::filesystem::exists(folder())) SKIP("there is no ../shared/data");
  for (const Expectation& expected : expectations()) {
    INFO(expected.file);
    const Circuit written = benchmark(expected.file);
    CHECK(written.depth() == expected.written_depth);
    if (expected.meaning != nullptr) CHECK(computes(written, expected.meaning));
    const Circuit shallowest = checked_alternatives(written).back();
    CHECK(shallowest.depth() <= expected.depth);
    CHECK(shallowest.multiplications() <= expected.products);
  }
}

TEST_CASE("a public circuit is the same in BLIF and in AIGER") {
  if (!std::filesystem::exists(folder())) SKIP("there is no ../shared/data");
  for (const std::string name : {"netlists/ctrl", "netlists/dec"}) {
    const Circuit blif = benchmark(name + ".blif");
    const Circuit aiger = benchmark(name + ".aig");
    CHECK((specs_of(blif.outputs()) == specs_of(aiger.outputs())));
    const std::vector<Row> rows = sample_rows(blif);
    CHECK((simulate(checked_alternatives(blif)[0], rows) == simulate(aiger, rows)));
  }
}

TEST_CASE("AES gets four levels a round, and keeps the vector of FIPS 197", "[long]") {
  if (!std::filesystem::exists(folder())) SKIP("there is no ../shared/data");
  const std::vector<Circuit> all = checked_alternatives(benchmark("bristol/aes_128.txt"));
  CHECK(all.back().depth() <= 40);
  CHECK(all.back().multiplications() <= 7000);
  const Row key_and_block{mpz_class("000102030405060708090a0b0c0d0e0f", 16),
                          mpz_class("00112233445566778899aabbccddeeff", 16)};
  for (const Circuit& circuit : all) {
    CHECK(simulate(circuit, {key_and_block})[0][0].get_str(16) == "69c4e0d86a7b0430d8cdb78070b4c55a");
    CHECK(most_alive(circuit) <= 420);
  }
}
