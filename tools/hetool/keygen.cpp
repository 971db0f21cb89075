#include "runtime/keygen.h"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "base/core_dumps.h"
#include "base/log.h"
#include "files.h"
#include "format/parameter_checksums.h"
#include "passphrase_input.h"
#include "report.h"
#include "security/estimate.h"
#include "security/guidelines.h"

namespace hetool::cli {
namespace {

/// Judges the moduli themselves, whatever the file says of its security.
void check_security(const Parameters& parameters, const std::string& file, bool allow_weak) {
  const security::Problem instance = parameters.problem();
  const double bits = parameters.security_bits();
  if (parameters.facts().is_ntru) {
    const std::string problem = fmt::format("{}: {}", file, describe_ntru_break(parameters));
    if (!allow_weak)
      throw Error(ExitCode::too_weak, problem,
                  "make them again without --scheme " + parameters.crypto().scheme +
                      ", or pass --allow-weak for an experiment");
    return logging::warn("{}", problem);
  }
  if (bits >= security::kRequiredBits) return;
  const std::string problem = fmt::format(
      "{}: below {} bits of security: these parameters have {:.1f}; with a {} secret and sigma {}, ring "
      "dimension {} "
      "allows a modulus of {:.0f} bits, found {:.1f}",
      file, security::kRequiredBits, bits, instance.secret.to_string(), instance.sigma, instance.dimension,
      std::floor(security::max_log2_modulus(instance, security::kRequiredBits)), instance.log2_modulus);
  if (!allow_weak)
    throw Error(ExitCode::too_weak, problem,
                "make them again with hetool paramgen, or pass --allow-weak for an experiment");
  logging::warn("{}", problem);
}

}  // namespace

void run(const KeygenArguments& arguments, const CommonArguments& common) {
  forbid_core_dumps();
  if (arguments.folder.empty() || arguments.folder == os::kStandardStream)
    throw Error(ExitCode::bad_input, "keygen writes three files, so -o takes a folder",
                "for example -o keys");
  check_paths({arguments.parameters, arguments.passphrase_file.value_or("")},
              std::string(os::kStandardStream));
  os::InputFile file(arguments.parameters);
  const Parameters parameters = format::read_parameters(file);
  check_security(parameters, file.name(), arguments.allow_weak);
  if (!format::matches_checksums(file))
    logging::warn(
        "{}: it has changed since paramgen wrote it; if that is meant, remove the key \"checksums\"",
        file.name());
  Passphrase passphrase;
  if (arguments.passphrase_file) passphrase = read_passphrase_file(*arguments.passphrase_file);
  if (arguments.prompt_for_passphrase) passphrase = ask_for_new_passphrase();

  ProgressLine progress("keygen", common);
  const format::KeyId key_id = runtime::generate_keys(parameters, arguments.folder, arguments.force,
                                                      {.progress = progress.callback()}, passphrase);
  logging::debug("wrote the key {} to {}", to_hex(key_id), arguments.folder);
  if (common.json) print_report({{"key_id", to_hex(key_id)}}, true);
}

}  // namespace hetool::cli
