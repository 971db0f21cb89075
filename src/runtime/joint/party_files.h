#pragma once

#include <map>

#include "format/container.h"

namespace hetool::runtime {

/// Files of one kind, by their party.
using PartyFiles = std::map<std::size_t, format::ContainerReader>;

/// Opens and verifies files of these parameters' parties, each of one of `kinds`, and sorts them by that. It
/// names the party of any that is repeated, damaged or from another ceremony, and those who are missing if
/// fewer than `needed` have one of a kind.
[[nodiscard]] std::vector<PartyFiles> open_party_files(const std::vector<std::string>& paths,
                                                       const Parameters& parameters,
                                                       const std::vector<format::FileKind>& kinds,
                                                       std::size_t needed);

/// As in "north.part, from north".
[[nodiscard]] std::string name_with_party(const format::ContainerReader& file);

}  // namespace hetool::runtime
