#include "os/output_path.h"

#include <fcntl.h>
#include <linux/limits.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cerrno>
#include <limits>
#include <optional>
#include <tuple>
#include <vector>

#include "base/decimal.h"

namespace hetool::os {
namespace {

namespace fs = std::filesystem;

struct OpenFile {
  int number = 0;
  /// Otherwise another process has it, as in a script's /proc/$$/fd/3.
  bool is_own = true;
};

std::optional<OpenFile> open_file_at(const fs::path& path) {
  const std::optional<Word> number = parse_decimal(path.filename().string());
  if (!number || *number > std::numeric_limits<int>::max()) return std::nullopt;
  std::error_code absent;
  const fs::path folder = fs::weakly_canonical(fs::absolute(path).parent_path(), absent);
  // Without /proc, /dev/fd leads nowhere.
  if (folder == "/dev/fd") return OpenFile{static_cast<int>(*number)};
  if (!folder.string().starts_with("/proc/") || folder.filename() != "fd") return std::nullopt;
  return OpenFile{static_cast<int>(*number),
                  *std::next(folder.begin(), 2) == fs::read_symlink("/proc/self", absent)};
}

std::optional<OpenFile> open_file_named(const std::string& path) {
  if (path == kStandardStream || path == "/dev/stdout") return OpenFile{STDOUT_FILENO};
  return open_file_at(follow_links(path));
}

/// A copy shares the place in the file, and whether it appends. What the process has opened itself closes on
/// exec, and so is told from what it was given.
int copy_of_inherited(int number) {
  if (fcntl(number, F_GETFD) == 0 && (fcntl(number, F_GETFL) & O_ACCMODE) != O_RDONLY)
    return fcntl(number, F_DUPFD_CLOEXEC, 0);
  errno = EBADF;
  return -1;
}

/// With an access list, the mode's bits for the group are only its mask.
bool copy_access_list(const fs::path& older, const Descriptor& file) {
  constexpr const char* kName = "system.posix_acl_access";
  std::vector<char> list(XATTR_SIZE_MAX);
  const ssize_t size = getxattr(older.c_str(), kName, list.data(), list.size());
  if (size > 0) return fsetxattr(file.number(), kName, list.data(), size, 0) == 0;
  // The folder may have given the new file a list.
  fremovexattr(file.number(), kName);
  return true;
}

}  // namespace

fs::path follow_links(fs::path path) {
  std::error_code ignored;
  for (int hops = 0; hops < 40 && !open_file_at(path) && fs::is_symlink(path, ignored); ++hops)
    path = path.parent_path() / fs::read_symlink(path);
  return fs::absolute(path);
}

bool is_standard_output(const std::string& path) {
  const std::optional<OpenFile> file = open_file_named(path);
  return file && file->is_own && file->number == STDOUT_FILENO;
}

Descriptor open_stream(const std::string& path) {
  const std::optional<OpenFile> file = open_file_named(path);
  std::error_code absent;
  if (!file && (!fs::exists(path, absent) || fs::is_regular_file(path, absent))) return {};
  const std::string name = is_standard_output(path) ? "standard output" : path;
  const int number = file && file->is_own ? copy_of_inherited(file->number)
                                          : open(path.c_str(), O_WRONLY | O_CLOEXEC | (file ? O_APPEND : 0));
  if (number < 0) fail_system(name, "write");
  return {number, name};
}

void inherit_rights(const Descriptor& file, const fs::path& older, fs::perms most, fs::perms least) {
  struct stat status {};
  if (stat(older.c_str(), &status) != 0) return;
  mode_t mode = status.st_mode & static_cast<mode_t>(most);
  const bool keeps_group = fchown(file.number(), static_cast<uid_t>(-1), status.st_gid) == 0;
  if ((mode & S_IRWXG) != 0 && !(keeps_group && copy_access_list(older, file))) mode &= ~mode_t{S_IRWXG};
  // Some file systems have no modes, and only root can give a file away.
  fchmod(file.number(), mode | static_cast<mode_t>(least));
  if (least == fs::perms::none) std::ignore = fchown(file.number(), status.st_uid, static_cast<gid_t>(-1));
}

}  // namespace hetool::os
