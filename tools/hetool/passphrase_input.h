#pragma once

#include <string>

#include "base/passphrase.h"

/// Where passphrases come from. None is empty.
namespace hetool::cli {

/// The first line, without its end.
[[nodiscard]] Passphrase read_passphrase_file(const std::string& path);

/// Both use the terminal itself, since standard input and output may carry data.
[[nodiscard]] Passphrase ask_for_passphrase(const std::string& key_name);
[[nodiscard]] Passphrase ask_for_new_passphrase();

}  // namespace hetool::cli
