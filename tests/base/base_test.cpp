#include <openssl/evp.h>

#include <atomic>
#include <cmath>
#include <cstdint>
#include <set>
#include <vector>

#include "base/buffer.h"
#include "base/constant_time.h"
#include "base/digest.h"
#include "base/parallel.h"
#include "base/passphrase.h"
#include "base/random.h"
#include "base/secret.h"
#include "support/catch.h"
#include "support/refusal.h"

using namespace hetool;

TEST_CASE("SHA-256 matches FIPS 180-4") {
  const std::vector<std::uint8_t> abc{'a', 'b', 'c'};
  CHECK(to_hex(Hasher().add_bytes(abc).finish()) ==
        "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

TEST_CASE("a seed expands to the AES-256-CTR key stream") {
  // AES-256 of the zero block under the zero key is dc95c078a2408989ad48a21492842087.
  std::vector<Word> words(2);
  SeedExpander(Seed{}, 0).fill(words);
  CHECK(words == std::vector<Word>{0x898940a278c095dc, 0x8720849214a248ad});

  std::vector<Word> other_label(2);
  SeedExpander(Seed{}, 1).fill(other_label);
  CHECK(other_label != words);
}

TEST_CASE("secret random words are all new, and use every bit") {
  std::vector<Word> words(256);
  fill_secret_random(std::span(words).first(128));
  fill_secret_random(std::span(words).last(128));
  Word ones = 0;
  Word zeros = 0;
  for (const Word word : words) ones |= word, zeros |= ~word;
  CHECK((ones & zeros) == ~Word{0});
  CHECK(std::set(words.begin(), words.end()).size() == words.size());
}

TEST_CASE("the logarithm with no branch is libm's, rounded down") {
  for (int step = 0; step < 440; ++step) {
    const double x = 0x1p-130 * std::pow(1.37, step);
    const double shortfall = std::log2(x) - branchless::log2(x);
    CHECK((shortfall > -0x1p-44 && shortfall < 0x1p-39));
  }
  CHECK(branchless::log2(0x1p-122) == -122);
}

TEST_CASE("buffers are aligned, reused, and wiped when secret") {
  const Word* first = nullptr;
  {
    Secret<Buffer> secret(Buffer(1000));
    first = secret->words().data();
    secret->words()[999] = 42;
  }
  const Buffer again(1000);
  CHECK(reinterpret_cast<std::uintptr_t>(first) % 64 == 0);
  CHECK(again.words().data() == first);
  CHECK(again.words()[999] == 0);
}

TEST_CASE("nested parallel loops visit every index and pass errors on") {
  with_threads(3, [] {
    std::atomic<std::size_t> total = 0;
    parallel_for(20, [&](std::size_t i) { parallel_for(50, [&](std::size_t j) { total += 50 * i + j; }); });
    CHECK(total == 999 * 1000 / 2);

    const auto fail = [](std::size_t i) {
      if (i == 7) throw Error(ExitCode::mismatch, "seven");
    };
    CHECK(test::refusal_of([&] { parallel_for(20, fail); }).code == ExitCode::mismatch);
  });
}

TEST_CASE("where OpenSSL has no scrypt, a passphrase says so") {
  REQUIRE(EVP_default_properties_enable_fips(nullptr, 1) == 1);
  const test::Refusal refusal = test::refusal_of([] { return Lock({'a'}, {}); });
  EVP_default_properties_enable_fips(nullptr, 0);
  CHECK((refusal.mentions("FIPS") && !refusal.mentions("memory")));
}
