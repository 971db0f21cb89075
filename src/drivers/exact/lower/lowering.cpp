#include "drivers/exact/lower/lowering.h"

#include <fmt/format.h>

#include <algorithm>

#include "circuit/rewrite/order.h"
#include "drivers/exact/lower/node_lowering.h"

namespace hetool::program {
namespace {

Form choose_form(const Analysis& analysis, const OutputColumn& output, const Target& target) {
  const ColumnType& type = output.spec.type;
  if (target.modulus == 2) {
    if (!type.is_fraction()) return Form::bits;
    throw analysis.graph.program().error_at(
        output.place, "a fraction cannot be computed modulo 2, the plaintext modulus here",
        "let paramgen --circuit choose the modulus");
  }
  const InputColumn* passed = analysis.passed_input(output);
  if (passed != nullptr && passed->encoding.form != Form::whole) return passed->encoding.form;
  const bool needs_bits = target.bit_columns.contains(fold_name(output.spec.name));
  if (!type.words.empty()) return needs_bits ? Form::bits : Form::whole;
  return Encoding::usual(type, needs_bits).form;
}

void add_output(const Analysis& analysis, const OutputColumn& output, const Target& target,
                NodeLowering& nodes, GateBuilder& builder) {
  Port port{.spec = output.spec, .encoding = {choose_form(analysis, output, target)}};
  const ColumnType& type = port.spec.type;
  if (type.modulus == 0) port.encoding.narrow(type, analysis.range_of(output.values).within(Range::of(type)));
  if (type.is_fraction()) port.encoding.denominator = analysis.range_of(output.denominators);

  std::vector<Affine> values;
  for (std::size_t row = 0; row < output.values.size(); ++row) {
    const NodeId node = output.values[row];
    if (port.encoding.form == Form::indicators)
      values = nodes.wires(analysis.graph[node].column);
    else if (port.encoding.form == Form::bits)
      std::ranges::move(nodes.bits(node).slice(0, type).bits, std::back_inserter(values));
    else
      values.push_back(nodes.whole(node));
    if (type.is_fraction()) values.push_back(nodes.whole(output.denominators[row]));
  }
  if (target.unused_slots &&
      std::ranges::all_of(values, [&](const Affine& value) { return builder.padding(value) == 0; }))
    port.encoding.padding = Padding::zero;
  for (const Affine& value : values) port.wires.push_back(builder.wire_of(value));
  builder.circuit().add_output(std::move(port));
}

}  // namespace

Lowered lower(const Analysis& analysis, const Target& target) {
  GateBuilder builder(analysis.graph.program().origin, target.modulus);
  builder.circuit().set_summary_rows(analysis.summary_rows);
  Lowered result{builder.circuit()};
  NodeLowering nodes(analysis, target, builder, result);
  for (const OutputColumn& output : analysis.outputs) add_output(analysis, output, target, nodes, builder);
  result.circuit = rewrite::in_frugal_order(builder.circuit());
  return result;
}

Error lacks_bits(const ColumnSpec& column, const Program& program) {
  return {ExitCode::bad_input,
          fmt::format("{} compares \"{}\" or uses its bits, but that column is encrypted whole",
                      program.origin, column.name),
          column.type.is_fraction()
              ? "under encryption a fraction can be added and multiplied; compare it once it is decrypted"
              : fmt::format("make parameters with hetool paramgen --circuit or -e, or encrypt with --bits {}",
                            column.name)};
}

}  // namespace hetool::program
