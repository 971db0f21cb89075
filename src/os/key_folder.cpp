#include "os/key_folder.h"

#include <array>

#include "base/error.h"
#include "base/log.h"

namespace hetool::os {
namespace {

namespace fs = std::filesystem;

/// The secret key is last, so that an older one outlives the rest of its set.
constexpr std::array kKeyNames{kUploadKeyName, kPublicKeyName, kEvalKeyName, kSecretKeyName};
constexpr const char* kStageName = ".hetool-keys";

fs::path link_text(const char* name) { return fs::path(kStageName) / "current" / name; }

/// Returns those that it made, the outermost first.
std::vector<fs::path> create_folders(const fs::path& path) {
  std::vector<fs::path> made;
  fs::path folder;
  for (const fs::path& name : path) {
    std::error_code failure;
    folder /= name;
    if (fs::is_directory(folder, failure)) continue;
    if (fs::create_directory(folder, failure)) made.push_back(folder);
    if (failure)
      throw Error(ExitCode::system_failure,
                  path.string() + ": cannot create the folder: " + failure.message());
  }
  return made;
}

}  // namespace

Descriptor claim_folder(const fs::path& path) {
  for (const fs::path& folder : create_folders(path)) flush_folder(folder / "..");
  return lock_folder(path);
}

KeyFolder::KeyFolder(fs::path path, bool replace)
    : path_(std::move(path)), stage_(path_ / kStageName), replaces_(replace) {
  create_and_lock();
  // Finishing such a switch would replace the older secret key.
  if (switches_without_links()) check_names();
  settle();
  check_names();
}

void KeyFolder::create_and_lock() {
  // A keygen that fails takes its new folder with it, even while this one waits for it.
  while (!lock_.is_open()) {
    {
      const Uninterrupted step;
      const std::vector<fs::path> made = create_folders(path_);
      lock_ = try_lock_folder(path_, false);
      if (lock_.is_open())
        for (const fs::path& folder : made) new_folders_.emplace_front(folder);
    }
    if (!lock_.is_open()) lock_ = try_lock_folder(path_, true);
  }
}

void KeyFolder::check_names() const {
  for (const char* name : {kSecretKeyName, kPublicKeyName, kEvalKeyName, kUploadKeyName}) {
    const fs::path target = path_ / name;
    const fs::file_status status = fs::symlink_status(target);
    if (!fs::exists(status)) continue;
    if (!fs::is_regular_file(status))
      throw Error(ExitCode::bad_input, target.string() + " is not a regular file", "choose another folder");
    if (!replaces_)
      throw Error(ExitCode::bad_input, target.string() + " exists already",
                  "choose another folder, or pass --force and lose all that is encrypted under these keys");
  }
}

bool KeyFolder::is_own_link(const char* name) const {
  std::error_code no_link;
  return fs::read_symlink(path_ / name, no_link) == link_text(name);
}

bool KeyFolder::switches_without_links() const {
  return fs::is_directory(fs::symlink_status(stage_ / "current"));
}

void KeyFolder::install(const std::vector<OutputFile*>& files) const {
  // Data is lost with its key, so no key takes its name until all are on the disk.
  for (const OutputFile* file : files) file->flush();
  const Uninterrupted step;
  // Locks do not reach another machine that shares the folder, but only one can make this.
  if (!fs::create_directory(stage_))
    throw Error(ExitCode::system_failure, path_.string() + ": another keygen is writing there",
                "choose another folder");
  try {
    check_names();
    fs::create_directory(stage_ / "new");
    for (OutputFile* file : files) file->commit_as(stage_ / "new" / file->target().filename());
    flush_folder(stage_ / "new");
    if (link_old_keys())
      switch_by_links();
    else
      switch_without_links();
  } catch (...) {
    settle();
    throw;
  }
  try {
    settle();
  } catch (const fs::filesystem_error& error) {
    if (switches_without_links()) throw;
    logging::warn("{}: the keys are in place, but as links into {}: {}", path_.string(), kStageName,
                  error.code().message());
  }
  for (const Removal& folder : new_folders_) flush_folder(folder.path() + "/..");
}

/// False where the file system has no links.
bool KeyFolder::link_old_keys() const {
  fs::create_directory(stage_ / "old");
  std::error_code failure;
  for (const char* name : kKeyNames)
    if (!failure && fs::exists(path_ / name))
      fs::create_hard_link(path_ / name, stage_ / "old" / name, failure);
  if (!failure) fs::create_symlink("old", stage_ / "current", failure);
  // Any other failure, such as a full disk, leaves the old keys alone.
  if (failure && failure != std::errc::operation_not_permitted && failure != std::errc::not_supported &&
      failure != std::errc::function_not_supported)
    throw fs::filesystem_error("cannot create a link", stage_, failure);
  return !failure;
}

void KeyFolder::switch_by_links() const {
  const auto put_link = [this](const fs::path& text, const fs::path& name) {
    fs::create_symlink(text, stage_ / "link");
    fs::rename(stage_ / "link", name);
  };
  for (const fs::path& folder : {stage_ / "old", stage_, path_}) flush_folder(folder);
  for (const char* name : kKeyNames)
    if (fs::exists(stage_ / "old" / name) || fs::exists(stage_ / "new" / name))
      put_link(link_text(name), path_ / name);
  flush_folder(path_);
  put_link("new", stage_ / "current");
  flush_folder(stage_);
}

/// The keys will move one by one. If a kill comes between them, the old secret key is still in its place, and
/// the next keygen moves the rest.
void KeyFolder::switch_without_links() const {
  const bool has_upload_key = fs::exists(stage_ / "new" / kUploadKeyName);
  fs::rename(stage_ / "new", stage_ / "current");
  flush_folder(stage_);
  if (!has_upload_key) fs::remove(path_ / kUploadKeyName);
}

/// Makes plain files of the current set, from any state in which `install` can stop. So can this.
void KeyFolder::settle() const {
  if (!fs::exists(fs::symlink_status(stage_))) return;
  const Uninterrupted step;
  const fs::path current = stage_ / "current";
  for (const char* name : kKeyNames) {
    if (fs::exists(current / name) && (switches_without_links() || is_own_link(name)))
      fs::rename(current / name, path_ / name);
    else if (is_own_link(name))
      fs::remove(path_ / name);
  }
  flush_folder(path_);
  fs::remove_all(stage_);
}

}  // namespace hetool::os
