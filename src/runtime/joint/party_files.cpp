#include "runtime/joint/party_files.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/parallel.h"
#include "runtime/file_checks.h"
#include "runtime/joint/share.h"

namespace hetool::runtime {

std::string name_with_party(const format::ContainerReader& file) {
  const format::Header& header = file.header();
  return fmt::format("{}, from {}", file.name(),
                     header.parameters.crypto().parties.value().names[header.joint.value().party]);
}

std::vector<PartyFiles> open_party_files(const std::vector<std::string>& paths, const Parameters& parameters,
                                         const std::vector<format::FileKind>& kinds, std::size_t needed) {
  const Parties& parties = parameters.crypto().parties.value();
  const Digest ceremony = digest_of(parameters);
  std::vector<PartyFiles> sorted(kinds.size());
  // A damaged file may not tell whose it is, so that is found from who is missing.
  std::optional<Error> damage;
  for (const std::string& path : paths) {
    std::optional<format::ContainerReader> file;
    try {
      file.emplace(os::InputFile(path));
      if (std::ranges::count(kinds, file->header().kind) > 0)
        parallel_for(file->layout().chunks(), [&file](std::size_t position) { file->verify(position); });
    } catch (const Error& error) {
      if (!damage) damage = error;
      continue;
    }
    const format::Header& header = file->header();
    require_kind(*file, kinds, "this step");
    if (digest_of(header.parameters) != ceremony)
      throw Error(
          ExitCode::mismatch, name_with_party(*file) + ", belongs to another ceremony",
          "all parties need copies of one parameter file, since each run of paramgen begins a new ceremony");
    PartyFiles& files = sorted[std::ranges::find(kinds, header.kind) - kinds.begin()];
    const std::size_t party = header.joint.value().party;
    if (const auto [place, is_new] = files.try_emplace(party, std::move(*file)); !is_new)
      throw Error(ExitCode::bad_input,
                  fmt::format("{} and {} are both from {}", place->second.name(), path, parties.names[party]),
                  "give each party's file once");
  }
  for (std::size_t index = 0; index < kinds.size(); ++index) {
    if (sorted[index].size() >= needed) continue;
    Parties::Set missing = ~Parties::Set{0};
    for (const auto& [party, file] : sorted[index]) missing ^= Parties::Set{1} << party;
    const std::string lack =
        fmt::format("{} is needed from {}{}", format::kind_phrase(kinds[index]),
                    needed == parties.size() ? "" : fmt::format("{} more of ", needed - sorted[index].size()),
                    parties.names_in(missing));
    if (damage) throw Error(damage->code(), fmt::format("{}; so {}", damage->what(), lack), damage->hint());
    throw Error(ExitCode::bad_input, lack,
                kinds[index] == format::FileKind::part ? "each makes its own with hetool approve"
                                                       : "each makes its own with hetool keygen --party");
  }
  if (damage) throw Error(*damage);
  return sorted;
}

}  // namespace hetool::runtime
