#pragma once

#include <filesystem>

#include "engine/options.h"

namespace hetool::runtime {

/// Writes secret.key, public.key and eval.key into `folder`, which it creates if need be. Keys that are
/// there already are refused unless `replace` is set. A passphrase, unless empty, protects secret.key
/// and upload.key.
format::KeyId generate_keys(const Parameters& parameters, const std::filesystem::path& folder, bool replace,
                            const engine::Options& options, const Passphrase& passphrase = {});

}  // namespace hetool::runtime
