#include "compile/computation.h"

#include <algorithm>
#include <filesystem>

#include "base/utf8.h"
#include "circuit/netlist/netlist.h"
#include "circuit/rewrite/rewrite.h"
#include "compile/builtins.h"
#include "language/builtins/statistics.h"
#include "language/syntax/parser.h"

namespace hetool::compile {

Computation read_computation(const std::string& file_name, std::string bytes) {
  const std::optional<netlist::Format> format =
      file_name.ends_with(".he") ? std::nullopt : netlist::recognise(file_name, bytes);
  if (format) return Netlist{netlist::read(*format, file_name, bytes)};
  return language::parse(file_name, std::move(bytes), language::Inputs::declared);
}

Computation builtin_computation(std::string_view name, const BuiltinOptions& settings) {
  if (language::names_statistics(name)) return language::statistics_program(name, settings);
  return builtin_circuit(name, settings);
}

std::string name_of(const Computation& computation) {
  const Circuit* circuit = circuit_of(computation);
  const std::string& name =
      circuit != nullptr ? circuit->name() : std::get<language::Query>(computation).origin;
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

WantedColumns columns_wanted_by(const Computation& computation) {
  WantedColumns wanted;
  if (const Circuit* circuit = circuit_of(computation)) {
    for (const Port& port : circuit->inputs()) wanted.names.push_back(port.spec.name);
    return wanted;
  }
  const auto& query = std::get<language::Query>(computation);
  wanted = {query.undeclared_names(), query.statistics.has_value()};
  for (const language::Declaration& declaration : query.declarations)
    wanted.names.push_back(declaration.name);
  return wanted;
}

std::vector<ColumnSpec> declared_inputs(const Computation& computation, Word modulus) {
  const Circuit* circuit = circuit_of(computation);
  return circuit != nullptr ? specs_of(circuit->inputs())
                            : std::get<language::Query>(computation).declared_inputs(modulus);
}

bool accepts(const Computation& computation, const ColumnType& declared,
             const language::InputColumn& column) {
  const ColumnType& found = column.spec.type;
  if (circuit_of(computation) != nullptr)
    return declared.bits == found.bits && !found.is_fraction() && !found.is_real();
  const Range range = column.encrypted ? column.encoding.range(found) : Range::of(found);
  if (declared.is_real())
    return found.is_number() &&
           Interval::of(declared).holds(found.is_real() ? Interval::of(found) : Interval::of(range));
  return declared == found ||
         (declared.is_integer() && found.is_integer() && Range::of(declared).holds(range));
}

}  // namespace hetool::compile
