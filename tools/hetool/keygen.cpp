#include "runtime/keygen.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "base/core_dumps.h"
#include "base/log.h"
#include "files.h"
#include "format/parameter_checksums.h"
#include "os/key_folder.h"
#include "passphrase_input.h"
#include "report.h"
#include "runtime/file_checks.h"
#include "runtime/joint/ceremony.h"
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

Parameters read_secure_parameters(const std::string& path, bool allow_weak) {
  os::InputFile file(path);
  Parameters parameters = format::read_parameters(file);
  check_security(parameters, file.name(), allow_weak);
  if (!format::matches_checksums(file))
    logging::warn(
        "{}: it has changed since paramgen wrote it; if that is meant, remove the key \"checksums\"",
        file.name());
  return parameters;
}

void require_folder(const std::string& folder, std::string_view command) {
  if (folder.empty() || folder == os::kStandardStream)
    throw Error(ExitCode::bad_input, fmt::format("{} writes several files, so -o takes a folder", command),
                "for example -o keys");
}

const Parties& parties_of(const Parameters& parameters, const std::string& path) {
  if (!parameters.crypto().parties)
    throw Error(ExitCode::bad_input, path + " is for a single key",
                "name the parties of a joint key with hetool paramgen --parties A,B,C");
  return *parameters.crypto().parties;
}

Passphrase new_passphrase(const KeygenArguments& arguments) {
  if (arguments.passphrase_file) return read_passphrase_file(*arguments.passphrase_file);
  return arguments.prompt_for_passphrase ? ask_for_new_passphrase() : Passphrase();
}

/// The party's share: the one in its folder or, in round 1, else a new one.
runtime::Share share_for(const KeygenArguments& arguments, const Parameters& parameters) {
  const Parties& parties = parties_of(parameters, arguments.parameters);
  const auto named = std::ranges::find_if(
      parties.names, [&](const std::string& name) { return names_match(name, arguments.party.value()); });
  if (named == parties.names.end())
    throw Error(ExitCode::bad_input, fmt::format("--party: expected one of {}, found \"{}\"",
                                                 fmt::join(parties.names, ", "), arguments.party.value()));
  const std::size_t party = named - parties.names.begin();
  if (arguments.round_files.empty())
    if (std::optional<runtime::Share> made = runtime::make_share(parameters, party, arguments.folder,
                                                                 [&] { return new_passphrase(arguments); }))
      return std::move(*made);
  const std::string path = std::filesystem::path(arguments.folder) / os::kShareKeyName;
  if (!std::filesystem::exists(path))
    throw Error(ExitCode::bad_input, path + " is missing",
                "round 1 writes it: the same command, with no files after it");
  format::ContainerReader file{os::InputFile(path)};
  runtime::require_kind(file, {format::FileKind::share_key}, "keygen --party");
  if (runtime::digest_of(file.header().parameters) != runtime::digest_of(parameters) ||
      file.header().joint.value().party != party)
    throw Error(ExitCode::bad_input,
                fmt::format("{} exists already, and is not the share of {} for {}", path, *named,
                            arguments.parameters),
                "a share is never replaced; choose another folder");
  if (!file.header().protection && (arguments.passphrase_file || arguments.prompt_for_passphrase))
    throw Error(ExitCode::bad_input, path + " exists already, and has no passphrase",
                "leave out the passphrase; or, before anything is sent, begin anew in another folder");
  unlock_key(file, arguments.passphrase_file);
  return runtime::Share(file);
}

void take_part(const KeygenArguments& arguments, const Parameters& parameters,
               const CommonArguments& common) {
  const runtime::Share share = share_for(arguments, parameters);
  ProgressLine progress("keygen", common);
  const engine::Options options{.progress = progress.callback()};
  const int round = arguments.round_files.empty() ? 1 : 2;
  const format::KeyId fingerprint =
      round == 1 ? runtime::write_round_1(share, arguments.folder, options)
                 : runtime::write_round_2(share, arguments.round_files, arguments.folder, options);
  if (common.json || !common.quiet)
    print_report({{"party", share.name()},
                  {"round", round},
                  {"send", runtime::round_path(arguments.folder, share, round).string()},
                  {"fingerprint", to_hex(fingerprint)}},
                 common.json);
}

}  // namespace

void run(const KeygenArguments& arguments, const CommonArguments& common) {
  forbid_core_dumps();
  require_folder(arguments.folder, "keygen");
  std::vector<std::string> inputs = arguments.round_files;
  inputs.insert(inputs.end(), {arguments.parameters, arguments.passphrase_file.value_or("")});
  check_paths(inputs, std::string(os::kStandardStream));
  const Parameters parameters = read_secure_parameters(arguments.parameters, arguments.allow_weak);
  if (arguments.party) return take_part(arguments, parameters, common);
  if (const std::optional<Parties>& parties = parameters.crypto().parties)
    throw Error(ExitCode::bad_input, arguments.parameters + " is for a joint key, which no one makes alone",
                fmt::format("each of {} runs keygen --party NAME", fmt::join(parties->names, ", ")));
  const Passphrase passphrase = new_passphrase(arguments);

  ProgressLine progress("keygen", common);
  const format::KeyId key_id = runtime::generate_keys(parameters, arguments.folder, arguments.force,
                                                      {.progress = progress.callback()}, passphrase);
  logging::debug("wrote the key {} to {}", to_hex(key_id), arguments.folder);
  if (common.json) print_report({{"key_id", to_hex(key_id)}}, true);
}

void run(const CombineArguments& arguments, const CommonArguments& common) {
  require_folder(arguments.folder, "combine");
  std::vector<std::string> inputs = arguments.round_files;
  inputs.push_back(arguments.parameters);
  check_paths(inputs, std::string(os::kStandardStream));
  const Parameters parameters = read_secure_parameters(arguments.parameters, arguments.allow_weak);
  parties_of(parameters, arguments.parameters);
  ProgressLine progress("combine", common);
  const runtime::Combined keys = runtime::combine(parameters, arguments.round_files, arguments.folder,
                                                  {.progress = progress.callback()});
  if (common.json || !common.quiet)
    print_report({{"key_id", to_hex(keys.key_id)}, {"fingerprint", to_hex(keys.fingerprint)}}, common.json);
}

}  // namespace hetool::cli
