#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace hetool {
inline namespace params {

constexpr std::size_t kMaxParties = 16;
constexpr std::size_t kMaxPartiesWithQuorum = 7;

/// Those who hold a joint key. A party is known by its position.
struct Parties {
  /// Bit i stands for party i.
  using Set = std::uint32_t;

  std::vector<std::string> names;
  /// How many it takes to open a result.
  std::size_t quorum = 0;
  /// Drawn by `paramgen`, so that no two sets of parameters have the same common polynomials.
  std::string nonce;

  [[nodiscard]] std::size_t size() const { return names.size(); }
  [[nodiscard]] bool needs_all() const { return quorum == size(); }
  /// The secret is a sum of pieces, and this is who holds each (Ito, Saito and Nishizeki 1987). Every quorum
  /// has all of them, and every smaller set lacks one.
  [[nodiscard]] std::vector<Set> pieces() const;
  [[nodiscard]] static bool has(Set set, std::size_t party) { return (set >> party & 1) != 0; }
  /// The positions of those that a party holds.
  [[nodiscard]] std::vector<std::size_t> pieces_of(std::size_t party) const;
  /// The first of its holders draws a piece.
  [[nodiscard]] static std::size_t maker_of(Set holders) { return std::countr_zero(holders); }
  [[nodiscard]] std::string names_in(Set set) const;
  /// Why they could not hold a key, if so.
  [[nodiscard]] std::optional<std::string> problem() const;

  bool operator==(const Parties&) const = default;
};

}  // namespace params
}  // namespace hetool
