#include "params/parties.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <set>

#include "table/column.h"

namespace hetool {
inline namespace params {

std::vector<Parties::Set> Parties::pieces() const {
  std::vector<Set> holders;
  for (std::size_t party = 0; needs_all() && party < size(); ++party) holders.push_back(Set{1} << party);
  for (Set set = 1; !needs_all() && set >> size() == 0; ++set)
    if (std::popcount(set) + quorum == size() + 1) holders.push_back(set);
  return holders;
}

std::vector<std::size_t> Parties::pieces_of(std::size_t party) const {
  const std::vector<Set> holders = pieces();
  std::vector<std::size_t> own;
  for (std::size_t piece = 0; piece < holders.size(); ++piece)
    if (has(holders[piece], party)) own.push_back(piece);
  return own;
}

std::string Parties::names_in(Set set) const {
  std::vector<std::string> named;
  for (std::size_t party = 0; party < size(); ++party)
    if (has(set, party)) named.push_back(names[party]);
  return fmt::to_string(fmt::join(named, ", "));
}

std::optional<std::string> Parties::problem() const {
  constexpr std::size_t kLongestName = 64;
  if (size() < 2 || size() > kMaxParties)
    return fmt::format("expected 2 to {} parties, found {}", kMaxParties, size());
  if (quorum < 2 || quorum > size())
    return fmt::format("expected a quorum from 2 to {}, found {}", size(), quorum);
  if (!needs_all() && size() > kMaxPartiesWithQuorum)
    return fmt::format("expected at most {} parties where not all are needed, found {}",
                       kMaxPartiesWithQuorum, size());
  std::set<std::string> seen;
  for (const std::string& name : names) {
    // It becomes the name of a file.
    const auto is_plain = [](unsigned char letter) {
      return std::isalnum(letter) != 0 || letter == '_' || letter == '-';
    };
    if (name.empty() || name.size() > kLongestName || name[0] == '-' || !std::ranges::all_of(name, is_plain))
      return fmt::format("expected names of 1 to {} letters from A to Z, digits, _ or an inner -",
                         kLongestName);
    if (!seen.insert(fold_name(name)).second) return fmt::format("\"{}\" is named twice", name);
  }
  return std::nullopt;
}

}  // namespace params
}  // namespace hetool
