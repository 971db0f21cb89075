#include "os/disk_space.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <cerrno>
#include <limits>

#include "base/byte_size.h"
#include "base/error.h"

namespace hetool::os {
namespace {

/// With what the file has taken already.
struct DiskRoom {
  std::uint64_t for_users = std::numeric_limits<std::uint64_t>::max();
  std::uint64_t for_root = std::numeric_limits<std::uint64_t>::max();
};

DiskRoom room_for(const Descriptor& file, const struct stat& status) {
  struct statvfs disk {};
  if (fstatvfs(file.number(), &disk) != 0 || disk.f_blocks == 0) return {};
  const std::uint64_t own = 512 * status.st_blocks;
  return {own + disk.f_bavail * disk.f_frsize, own + disk.f_bfree * disk.f_frsize};
}

/// Returns an errno, or 0.
int set_aside(const Descriptor& file, off_t size, const DiskRoom& room) {
  const auto allocate = [&file](off_t bytes) {
    while (fallocate(file.number(), 0, 0, bytes) != 0)
      if (errno != EINTR) return errno;
    return 0;
  };
  const auto wanted = static_cast<std::uint64_t>(size);
  const int probe = allocate(wanted > room.for_root ? 1 : size);
  // A hopeless attempt would fill the disk for everyone else, if only for a moment.
  if (probe != EOPNOTSUPP) return wanted > room.for_root ? ENOSPC : probe;
  if (wanted <= room.for_users) return 0;
  // A file system that cannot set space aside may not know how much it has either. Writing will show.
  if (const int failure = posix_fallocate(file.number(), 0, size)) return failure;
  return fsync(file.number()) == 0 ? 0 : errno;
}

}  // namespace

void claim_space(const Descriptor& file, std::uint64_t size, std::string_view elsewhere) {
  const auto refuse = [&](const std::string& found, std::string_view remedy) {
    throw Error(ExitCode::system_failure,
                fmt::format("{}: it needs {} of disk space, but {}", file.name(), format_bytes(size), found),
                fmt::format("{}, or {}", remedy, elsewhere));
  };
  if (rlimit limit{}; getrlimit(RLIMIT_FSIZE, &limit) == 0 && size > limit.rlim_cur)
    throw Error(ExitCode::system_failure,
                fmt::format("{}: it needs {} of disk space, but ulimit -f allows {}", file.name(),
                            format_bytes(size), format_bytes(limit.rlim_cur)),
                "raise that limit");

  struct stat before {};
  if (fstat(file.number(), &before) != 0) fail_system(file.name(), "write");
  const DiskRoom room = room_for(file, before);
  const int failure = set_aside(file, static_cast<off_t>(size), room);
  // Any other failure says nothing about space.
  if (failure != ENOSPC && failure != EDQUOT && failure != EFBIG) return;
  if (ftruncate(file.number(), before.st_size) != 0) fail_system(file.name(), "write");
  if (failure == EFBIG) refuse("its file system has no files that large", "split the table");
  refuse(failure == EDQUOT       ? "your quota leaves less"
         : size > room.for_users ? fmt::format("only {} is free", format_bytes(room.for_users))
                                 : "less is free",
         "free some space");
}

}  // namespace hetool::os
