#include "rns/primes.h"
#include "support/backends.h"
#include "support/catch.h"
#include "support/polys.h"

using namespace hetool;

TEST_CASE("sums and differences take any length, and touch nothing past it") {
  std::vector<const kernels::Backend*> backends = test::all_backends();
  backends.push_back(&kernels::kScalarWideBackend);
  test::Random random(1);
  for (const kernels::Backend* backend : backends) {
    const kernels::Modulus prime = rns::largest_primes(1, 2, {}, backend->prime_bits)[0];
    for (const test::Fill fill : test::kFills)
      for (std::size_t length = 0; length < 20; ++length) {
        CAPTURE(backend->name, fill, length);
        // One word on either side stays as it is.
        std::vector<Word> x(length + 2);
        std::vector<Word> y(length + 2);
        for (Word& value : x) value = test::draw_residue(prime.value, fill, random);
        for (Word& value : y) value = test::draw_residue(prime.value, fill, random);
        std::vector<Word> sums = x;
        std::vector<Word> differences = y;
        for (std::size_t i = 1; i <= length; ++i) {
          sums[i] = (x[i] + y[i]) % prime.value;
          differences[i] = (x[i] + prime.value - y[i]) % prime.value;
        }
        const auto inner = [length](std::vector<Word>& words) { return std::span(words).subspan(1, length); };

        std::vector<Word> out = x;
        backend->add_two(prime, &out[1], &y[1], inner(out));
        CHECK(out == sums);
        out = y;
        backend->subtract(prime, &x[1], &out[1], inner(out));
        CHECK(out == differences);
        backend->add_and_subtract(prime, inner(x), inner(y));
        CHECK(x == sums);
        CHECK(y == differences);
      }
  }
}
