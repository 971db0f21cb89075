#pragma once

#include <filesystem>

#include "engine/options.h"
#include "runtime/joint/share.h"

/// The steps that make a joint key. Each gives the same bytes when it is run again, and returns the
/// fingerprint that all parties should see.
namespace hetool::runtime {

/// Writes a new share.key, unless the folder has one. Returns the share that it has written.
std::optional<Share> make_share(const Parameters& parameters, std::size_t party,
                                const std::filesystem::path& folder,
                                const std::function<Passphrase()>& new_passphrase);

[[nodiscard]] std::filesystem::path round_path(const std::filesystem::path& folder, const Share& share,
                                               int round);
format::KeyId write_round_1(const Share& share, const std::filesystem::path& folder,
                            const engine::Options& options);
/// It takes every party's file of round 1. Its fingerprint is the id of the key.
format::KeyId write_round_2(const Share& share, const std::vector<std::string>& files,
                            const std::filesystem::path& folder, const engine::Options& options);

struct Combined {
  format::KeyId key_id;
  /// Of both rounds.
  format::KeyId fingerprint;
};
/// Writes public.key and eval.key from the files of both rounds. It replaces no key but those very ones.
Combined combine(const Parameters& parameters, const std::vector<std::string>& files,
                 const std::filesystem::path& folder, const engine::Options& options);

}  // namespace hetool::runtime
