#pragma once

#include <filesystem>

#include "runtime/common.h"

namespace hetool::runtime {

/// Writes secret.key, public.key and eval.key into `folder`, which it creates if need be. Keys that are
/// there already are refused unless `replace` is set. A passphrase, unless empty, protects secret.key
/// and upload.key.
io::KeyId generate_keys(const Parameters& parameters, const std::filesystem::path& folder, bool replace,
                        const Options& options, const Passphrase& passphrase = {});

}  // namespace hetool::runtime
