#include "rlwe/hoisting.h"

#include "base/parallel.h"

namespace hetool::rlwe {

ShiftKey::ShiftKey(const Ring& ring, std::size_t places, SwitchingKey key) : shift(places) {
  for (Ciphertext& row : key) {
    rows.emplace_back();
    for (Poly& part : row.parts) rows.back().push_back(ring.to_operand(std::move(part)));
  }
}

Hoisted::Hoisted(const Ring& ring, Ciphertext value, const Gadget& gadget)
    : body(std::move(value.parts[0])), rows(gadget.rows()) {
  for (rns::Expansion& digit : gadget.decompose(ring.arithmetic(), std::move(value.parts[1])))
    digits.push_back(ring.to_operand(std::move(digit), gadget.key_basis()));
}

std::vector<ring::SumOfProducts> Shifts::key_terms() const {
  std::vector<ring::SumOfProducts> sums(2);
  for (const ShiftKey* key : keys)
    for (std::size_t digit = 0; digit < value->digits.size(); ++digit)
      for (const std::size_t row : value->rows[digit])
        for (std::size_t part = 0; part < sums.size(); ++part)
          sums[part].push_back({&value->digits[digit], &key->rows.at(row)[part], key->shift});
  return sums;
}

void Shifts::add_bodies(const Ring& ring, Poly& total) const {
  const kernels::Backend& backend = ring.arithmetic().backend();
  parallel_for(total.basis().size(), [&](std::size_t index) {
    const rns::Modulus& prime = total.basis()[index];
    const std::span<const Word> body = value->body.limb(prime);
    const std::span<Word> limb = total.limb(prime);
    for (const ShiftKey* key : keys) {
      backend.add_two(prime, limb.data(), body.last(key->shift).data(), limb.first(key->shift));
      backend.add_two(prime, &limb[key->shift], body.data(), limb.subspan(key->shift));
    }
  });
}

Ciphertext Shifts::evaluate(const Ring& ring) const {
  Ciphertext total{.parts = ring.evaluate(key_terms(), key_basis())};
  for (Poly& part : total.parts) part = ring.arithmetic().rescale(std::move(part), value->body.basis());
  add_bodies(ring, total.parts[0]);
  return total;
}

}  // namespace hetool::rlwe
