#include "schemes/bfv/setting.h"

#include "rns/primes.h"

namespace hetool::bfv {

Setting::Setting(const ring::RingShape& shape, Word plain_modulus, double sigma, const Basis& chain,
                 const Basis& special)
    : shape_(shape),
      plain_modulus_(plain_modulus),
      sigma_(sigma),
      top_level_(chain.size()),
      key_primes_(chain.size() + special.size()),
      primes_(chain.followed_by(special)) {
  ensure(!chain.empty() && plain_modulus >= 2 && plain_modulus < Word{1} << (kernels::kMinPrimeBits - 1),
         "there is a chain, and the plaintext modulus is below every prime");
  primes_ = primes_.followed_by(rns::largest_primes(top_level_ + 1, shape.prime_step, primes_));
  for (std::size_t count = 0; count <= primes_.size(); ++count) bits_.push_back(basis(count).log2());
}

}  // namespace hetool::bfv
