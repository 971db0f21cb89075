#pragma once

#include "runtime/decrypt.h"

namespace hetool::runtime::reals {

/// For `runtime::decrypt_table`. A real gets only the digits that its error bound supports.
[[nodiscard]] Decrypted decrypt_table(const io::ContainerReader& key, const io::ContainerReader& file,
                                      const Options& options);

}  // namespace hetool::runtime::reals
