#pragma once

#include <filesystem>

#include "base/digest.h"
#include "format/parameter_json.h"

namespace hetool::runtime {

/// What a party has answered, in a file beside its share. It holds that folder for as long as it lives. Each
/// entry is on the disk before its answer is.
class Ledger {
 public:
  explicit Ledger(const std::filesystem::path& share);

  [[nodiscard]] static std::filesystem::path path_for(const std::filesystem::path& share);

  /// Refuses any round 1 but the first that it was given.
  void bind_to(const Digest& round_1, const std::string& origin);
  /// Counts a result, unless it has been, and refuses to go past `limit`. Returns the count of all
  /// ciphertexts.
  std::uint64_t count(const Digest& result, std::uint64_t ciphertexts, std::uint64_t limit);

 private:
  void save() const;

  std::string path_;
  os::Descriptor lock_;
  nlohmann::json entries_ = nlohmann::json::object();
};

}  // namespace hetool::runtime
