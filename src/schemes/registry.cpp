#include "schemes/registry.h"

#include <algorithm>
#include <array>
#include <iterator>

#include "schemes/ckks/parameters.h"
#include "schemes/exact/parameters.h"

namespace hetool::schemes {
namespace {

struct Entry {
  std::string_view name;
  SchemeFacts (*check)(const ParameterSpec&, const std::string& origin);
  bool (*has_key)(const CryptoParameters&, std::string_view key);
  std::span<const std::string_view> multipliers;
  bool is_ntru = false;
};

constexpr std::array kEntries{
    Entry{"bfv", exact::check, exact::has_key, std::span(exact::kVariantNames).first(exact::kMultipliers)},
    Entry{"bgv", exact::check, exact::has_key}, Entry{ckks::kName, ckks::check, ckks::has_key},
    Entry{"yashe", exact::check, exact::has_key, {}, true}};

const Entry& entry_of(std::string_view scheme) {
  return kEntries.at(std::ranges::find(kEntries, scheme, &Entry::name) - kEntries.begin());
}

}  // namespace

std::vector<std::string_view> names() {
  std::vector<std::string_view> all;
  std::ranges::transform(kEntries, std::back_inserter(all), &Entry::name);
  return all;
}

std::span<const std::string_view> multipliers_of(std::string_view scheme) {
  return entry_of(scheme).multipliers;
}

bool is_ntru(std::string_view scheme) { return entry_of(scheme).is_ntru; }

bool has_key(const CryptoParameters& crypto, std::string_view key) {
  return entry_of(crypto.scheme).has_key(crypto, key);
}

Parameters check(ParameterSpec spec, const std::string& origin) {
  const Entry& entry = entry_of(spec.crypto.scheme);
  SchemeFacts facts = entry.check(spec, origin);
  facts.is_ntru = entry.is_ntru;
  return {std::move(spec), std::move(facts)};
}

}  // namespace hetool::schemes
