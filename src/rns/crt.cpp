#include "rns/crt.h"

#include "base/error.h"

namespace hetool::rns {

mpz_class inverse(const mpz_class& value, const Basis& basis) {
  mpz_class result;
  ensure(mpz_invert(result.get_mpz_t(), value.get_mpz_t(), basis.product().get_mpz_t()) != 0,
         "what is inverted is a unit");
  return result;
}

mpz_class inverse_cofactors(const Basis& basis) {
  const mpz_class product = basis.product();
  mpz_class cofactors;
  for (const Modulus& prime : basis) cofactors += product / prime.value;
  return inverse(cofactors, basis);
}

}  // namespace hetool::rns
