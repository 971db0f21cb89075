#include "circuit/netlist/ports.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "base/utf8.h"
#include "circuit/netlist/limits.h"

namespace hetool::netlist {
namespace {

struct BitName {
  std::string_view column;
  /// Verilog allows negative ones.
  std::optional<std::int32_t> index;
};

struct Group {
  BitName name;
  const NamedBit* first = nullptr;
  std::map<std::int64_t, const NamedBit*> bits;
};

BitName split_name(std::string_view name) {
  const std::size_t bracket = name.rfind('[');
  if (!name.ends_with(']') || bracket == std::string_view::npos || bracket == 0) return {name};
  std::int32_t index = 0;
  const auto [stop, status] = std::from_chars(&name[bracket + 1], &name.back(), index);
  if (status != std::errc() || stop != &name.back()) return {name};
  return {name.substr(0, bracket), index};
}

/// Whether it is well-formed UTF-8 with no control character. Names end up in JSON and on terminals.
bool is_printable(std::string_view text) {
  const auto is_c0_or_delete = [](unsigned char byte) { return byte < ' ' || byte == 0x7f; };
  const auto is_c1 = [](unsigned char lead, unsigned char next) { return lead == 0xc2 && next < 0xa0; };
  return is_utf8(text) && std::ranges::none_of(text, is_c0_or_delete) &&
         std::ranges::adjacent_find(text, is_c1) == text.end();
}

void check_name(const Source& source, std::size_t line, std::string_view column) {
  if (column.empty() || column.size() > kMaxNameBytes)
    throw source.error(line, fmt::format("a name of 1 to {} bytes", kMaxNameBytes),
                       fmt::format("{} in {}", column.size(), quote(column)), "rename the port");
  if (!is_printable(column))
    throw source.error(line, "a name in UTF-8 without control characters", quote(column), "rename the port");
}

NetPort to_port(const Source& source, const Group& group) {
  NetPort port{{std::string(group.name.column)}};
  if (group.name.index) port.spec.type = {ColumnType::Kind::unsigned_integer, group.bits.size()};
  std::int64_t next = group.bits.begin()->first;
  for (const auto& [index, bit] : group.bits) {
    if (index != next)
      throw source.error(bit->line, fmt::format("bit {} of {}", next, quote(group.name.column)),
                         "a gap before " + quote(bit->name),
                         "number a column's bits without gaps, or give them names without brackets");
    port.bits.push_back(bit->value);
    ++next;
  }
  // Yosys lists a port from its lowest bit up, which for a range like [0:7] is a[7]. Other writers' order
  // says nothing.
  if (source.is_from_yosys() && group.first == group.bits.rbegin()->second) std::ranges::reverse(port.bits);
  return port;
}

}  // namespace

void check_port_bits(const Source& source, std::size_t line, std::size_t bits, std::string_view side) {
  if (bits == 0)
    throw source.error(line, fmt::format("at least one {}", side), "none",
                       "a circuit takes columns of a table and gives columns of another");
  source.check_limit(line, bits, kMaxPortBits, fmt::format("{} bits", side));
}

std::vector<NetPort> group_into_columns(const Source& source, const std::vector<NamedBit>& bits,
                                        std::string_view side) {
  std::vector<Group> groups;
  std::map<std::string, std::size_t> positions;
  for (const NamedBit& bit : bits) {
    const BitName name = split_name(bit.name);
    check_name(source, bit.line, name.column);
    const auto [position, is_new] = positions.try_emplace(fold_name(std::string(name.column)), groups.size());
    if (is_new) {
      source.check_limit(bit.line, groups.size() + 1, kMaxColumns, fmt::format("{} columns", side));
      groups.push_back({name, &bit});
    }
    Group& group = groups[position->second];
    const bool belongs =
        name.column == group.name.column && name.index.has_value() == group.name.index.has_value();
    const auto [entry, is_new_bit] = group.bits.try_emplace(name.index.value_or(0), &bit);
    if (!belongs || !is_new_bit) {
      const NamedBit& rival = belongs ? *entry->second : *group.first;
      throw source.error(
          bit.line, fmt::format("a name of its own for each {}", side),
          fmt::format("{}, which clashes with {} on line {}", quote(bit.name), quote(rival.name), rival.line),
          "rename one of them; names of columns match whatever their case");
    }
    source.check_limit(bit.line, group.bits.size(), kMaxColumnBits, "bits in a column");
  }

  std::vector<NetPort> ports;
  ports.reserve(groups.size());
  for (const Group& group : groups) ports.push_back(to_port(source, group));
  return ports;
}

}  // namespace hetool::netlist
