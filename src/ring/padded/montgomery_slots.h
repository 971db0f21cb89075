#pragma once

#include <memory>

#include "ring/padded/montgomery_factor.h"
#include "ring/slots.h"

namespace hetool::ring {

/// Other slots, with each plaintext multiplied by Montgomery's factor M.
class MontgomerySlots final : public Slots {
 public:
  MontgomerySlots(std::unique_ptr<Slots> plain, std::size_t index, Word modulus);

  [[nodiscard]] rns::SmallPoly encode(const Values& values) const override;
  [[nodiscard]] Decoded decode(const rns::SmallPoly& plaintext) const override;

 private:
  std::unique_ptr<Slots> plain_;
  MontgomeryFactor factor_;
  std::size_t dimension_;
  Word modulus_;
};

}  // namespace hetool::ring
