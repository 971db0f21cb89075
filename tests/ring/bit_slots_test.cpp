#include "ring/fermat/bit_slots.h"

#include "ring/fermat/fermat_ring.h"
#include "rns/primes.h"
#include "support/catch.h"
#include "support/polys.h"

using namespace hetool;

TEST_CASE("a ring product is an AND in every slot", "[long]") {
  test::Random random(1);
  for (const ring::FermatLayout& layout : ring::fermat_layouts()) {
    CAPTURE(layout.shape.index);
    const ring::BitSlots slots(layout);
    const ring::FermatRing ring(layout, kernels::default_backend());
    const ring::Basis basis = rns::largest_primes(1, layout.shape.prime_step);
    ring::Slots::Values a;
    ring::Slots::Values b;
    ring::Slots::Values both;
    while (a.size() < layout.slots)
      both.push_back(a.emplace_back(random() % 2) & b.emplace_back(random() % 2));

    const ring::Poly product = ring.multiply(ring.to_operand(slots.encode(a), basis),
                                             ring.to_operand(slots.encode(b), basis), basis);
    ring::SmallPoly parities;
    for (const mpz_class& value : test::to_integers(product))
      parities.push_back(mpz_odd_p(value.get_mpz_t()));
    CHECK(slots.decode(parities).valid);
    CHECK(slots.decode(parities).values == both);

    parities[5] ^= 1;
    CHECK_FALSE(slots.decode(parities).valid);

    // The constant 1 has every coefficient odd.
    CHECK(slots.encode(ring::Slots::Values(layout.slots, 1)) == ring::SmallPoly(layout.shape.dimension, 1));
  }
}
