#include "compile/computation.h"

#include <algorithm>
#include <filesystem>

#include "base/utf8.h"
#include "circuit/netlist/netlist.h"
#include "circuit/rewrite/rewrite.h"
#include "language/builtins/statistics.h"

namespace hetool {

Computation read_computation(const std::string& file_name, std::string bytes) {
  const std::optional<netlist::Format> format =
      file_name.ends_with(".he") ? std::nullopt : netlist::recognise(file_name, bytes);
  if (format) return Netlist{netlist::read(*format, file_name, bytes)};
  return program::parse(file_name, std::move(bytes), program::Inputs::declared);
}

Computation builtin_computation(std::string_view name, const Settings& settings) {
  if (program::names_statistics(name)) return program::statistics_program(name, settings);
  return builtin_circuit(name, settings);
}

std::string name_of(const Computation& computation) {
  const Circuit* circuit = circuit_of(computation);
  const std::string& name =
      circuit != nullptr ? circuit->name() : std::get<program::Program>(computation).origin;
  std::string base = std::filesystem::path(name).filename();
  // Parameters are JSON, and a file's name may be any bytes.
  if (!is_utf8(base))
    std::ranges::replace_if(
        base, [](unsigned char byte) { return byte >= 0x80; }, '?');
  return base;
}

const Circuit* circuit_of(const Computation& computation) {
  const auto* netlist = std::get_if<Netlist>(&computation);
  return netlist != nullptr ? &netlist->circuit : std::get_if<Circuit>(&computation);
}

std::vector<Circuit> alternatives_of(const Computation& computation) {
  if (const auto* netlist = std::get_if<Netlist>(&computation))
    return rewrite::alternatives(netlist->circuit);
  return {std::get<Circuit>(computation)};
}

bool program_accepts(const ColumnType& declared, const ColumnType& found, const Range& range) {
  if (declared.is_real())
    return found.is_number() &&
           Interval::of(declared).holds(found.is_real() ? Interval::of(found) : Interval::of(range));
  return declared == found ||
         (declared.is_integer() && found.is_integer() && Range::of(declared).holds(range));
}

bool circuit_accepts(const ColumnType& declared, const ColumnType& found) {
  return declared.bits == found.bits && !found.is_fraction() && !found.is_real();
}

}  // namespace hetool
