#pragma once

#include <filesystem>
#include <string>

#include "os/descriptor.h"

/// What the name of an output stands for, and what a new file takes over from the one that it replaces.
namespace hetool::os {

/// The end of the path's links, or the first of them that stands for an open file, as /dev/fd/3 does.
[[nodiscard]] std::filesystem::path follow_links(std::filesystem::path path);

[[nodiscard]] bool is_standard_output(const std::string& path);

/// Opens what cannot be replaced: standard output, another open file, a pipe or a device. For a regular
/// file or a new name, the result is not open.
[[nodiscard]] Descriptor open_stream(const std::string& path);

/// Gives `file` the owner and the rights of `older`, if that exists, but no right that is not in `most`.
/// Where the group cannot be kept, it gets none. The owner's `least` rights are added.
void inherit_rights(const Descriptor& file, const std::filesystem::path& older, std::filesystem::perms most,
                    std::filesystem::perms least = std::filesystem::perms::none);

}  // namespace hetool::os
