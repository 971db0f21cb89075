#pragma once

#include <filesystem>
#include <forward_list>
#include <vector>

#include "os/interruption.h"
#include "os/output_file.h"

namespace hetool::os {

constexpr const char* kSecretKeyName = "secret.key";
constexpr const char* kPublicKeyName = "public.key";
constexpr const char* kEvalKeyName = "eval.key";
constexpr const char* kUploadKeyName = "upload.key";
constexpr const char* kShareKeyName = "share.key";

/// Creates a folder if need be, and holds it as `lock_folder` does.
[[nodiscard]] Descriptor claim_folder(const std::filesystem::path& path);

/// A folder whose keys change all at once: wherever a kill stops it, the names lead to all the old keys or to
/// all the new ones.
///
/// No system call renames several files, so the keys pass through a hidden folder. It has both sets, and a
/// link, `current`, to the old one. Each key's name becomes a link through `current`, which changes nothing.
/// Turning `current` to the new set changes everything. The new files then move to their names.
class KeyFolder {
 public:
  /// Creates the folder if need be, waits for any other keygen there, and tidies up after one that was
  /// killed. Keys that are there already are refused unless `replace` is set. A new folder that stays empty
  /// is removed again.
  KeyFolder(std::filesystem::path path, bool replace);

  /// Each file was opened under a key's name in this folder. An older key that has no successor goes.
  void install(const std::vector<OutputFile*>& files) const;

 private:
  void create_and_lock();
  void check_names() const;
  [[nodiscard]] bool is_own_link(const char* name) const;
  [[nodiscard]] bool switches_without_links() const;
  [[nodiscard]] bool link_old_keys() const;
  void switch_by_links() const;
  void switch_without_links() const;
  void settle() const;

  std::filesystem::path path_;
  std::filesystem::path stage_;
  bool replaces_;
  Descriptor lock_;
  /// The innermost first.
  std::forward_list<Removal> new_folders_;
};

}  // namespace hetool::os
