#pragma once

#include "schemes/exact/cipher.h"

/// The scheme of Bos, Lauter, Loftus and Naehrig (2013), in its practical variant. The secret is f = t f' +
/// 1, the public key is h = t g / f, and a ciphertext c has one part and the phase f c. With moduli this
/// large for its ring, h gives f away (Albrecht, Bai and Ducas 2016; Kirchner and Fouque 2017).
namespace hetool::exact::yashe {

/// What it takes and gives as the secret is f'.
[[nodiscard]] std::unique_ptr<exact::Cipher> make_cipher(const ring::Ring& ring,
                                                         const exact::Context& context);

}  // namespace hetool::exact::yashe
