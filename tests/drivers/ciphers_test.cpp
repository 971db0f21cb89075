#include "circuit/ciphers/transcipher.h"
#include "circuit/clear.h"
#include "compile/computation.h"
#include "support/catch.h"
#include "support/refusal.h"

using namespace hetool;

namespace {

Column one_hex_row(const std::string& digits) {
  Column column;
  for (std::size_t digit = digits.size(); digit-- > 0;)
    for (int bit = 0; bit < 4; ++bit)
      column.planes.push_back({std::stoul(digits.substr(digit, 1), nullptr, 16) >> bit & 1});
  return column;
}

std::vector<BitPlane> run(const Circuit& circuit, const Column& block, const Column& key) {
  return evaluate_clear(circuit, {{&block, 1}, {&key, 1}}, 1).columns.at(0).planes;
}

}  // namespace

TEST_CASE("the designers' vector for SIMON-64/128 comes out, and back") {
  const Column key = one_hex_row("1b1a1918131211100b0a090803020100");
  const Column plaintext = one_hex_row("656b696c20646e75");
  const Column ciphertext = one_hex_row("44c8fc20b9dfa07a");
  CHECK(run(compile::builtin_circuit("SIMON-64/128", {}), plaintext, key) == ciphertext.planes);
  CHECK(run(compile::builtin_circuit("simon64-128-decrypt", {}), ciphertext, key) == plaintext.planes);

  for (int rounds = 1; rounds <= 44; ++rounds) {
    const BuiltinOptions settings{{"rounds", std::to_string(rounds)}};
    const Column shortened{{}, run(compile::builtin_circuit("simon64-128", settings), plaintext, key)};
    CHECK(run(compile::builtin_circuit("simon64-128-decrypt", settings), shortened, key) == plaintext.planes);
  }
}

TEST_CASE("SIMON has an AND for each bit of a word in each round") {
  const Circuit circuit = compile::builtin_circuit("simon64-128", {});
  CHECK(circuit.multiplications() == 1408);
  CHECK(circuit.depth() == 44);
  CHECK(circuit.digest() != compile::builtin_circuit("simon64-128", {{"rounds", "43"}}).digest());
}

TEST_CASE("the vectors of FIPS 197 come out of AES, and back") {
  const auto [key, plaintext, ciphertext] =
      GENERATE(Catch::Generators::table<std::string, std::string, std::string>(
          {{"2b7e151628aed2a6abf7158809cf4f3c", "3243f6a8885a308d313198a2e0370734",
            "3925841d02dc09fbdc118597196a0b32"},
           {"000102030405060708090a0b0c0d0e0f", "00112233445566778899aabbccddeeff",
            "69c4e0d86a7b0430d8cdb78070b4c55a"}}));
  CHECK(run(compile::builtin_circuit("AES-128", {}), one_hex_row(plaintext), one_hex_row(key)) ==
        one_hex_row(ciphertext).planes);
  CHECK(run(compile::builtin_circuit("aes128-decrypt", {}), one_hex_row(ciphertext), one_hex_row(key)) ==
        one_hex_row(plaintext).planes);
  for (const char* rounds : {"1", "2", "3"}) {
    const BuiltinOptions settings{{"rounds", rounds}};
    const Column shortened{
        {}, run(compile::builtin_circuit("aes128", settings), one_hex_row(plaintext), one_hex_row(key))};
    CHECK(run(compile::builtin_circuit("aes128-decrypt", settings), shortened, one_hex_row(key)) ==
          one_hex_row(plaintext).planes);
  }
}

TEST_CASE("each cipher for uploads has the depth that it states") {
  for (const char* name : {"simon64-128", "simon128-128", "aes128"}) {
    const transcipher::Cipher& cipher = *transcipher::find_cipher(name);
    CHECK(cipher.key_stream().output_depths({std::nullopt, 0}) == std::vector{cipher.depth});
  }
}

TEST_CASE("unknown circuits and settings are refused") {
  CHECK(test::refusal_of([] { return compile::builtin_circuit("simon64-64", {}); }).mentions("simon64-96"));
  for (const std::string assignment :
       {"rounds=0", "rounds=45", "rounds=-1", "rounds=4x", "rounds=", "rounds", "round=4"})
    CHECK(test::refusal_of([&] {
            return compile::builtin_circuit("simon64-128", compile::parse_settings({assignment}));
          }).code == ExitCode::bad_input);
}
