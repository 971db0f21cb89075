#include "compile/integers/lowering.h"

#include <algorithm>
#include <iterator>

#include "circuit/rewrite/order.h"
#include "compile/integers/bit_needs.h"
#include "compile/integers/node_lowering.h"

namespace hetool::integers {
namespace {

void add_output(const language::Analysis& analysis, const language::OutputColumn& output, Form form,
                const Target& target, NodeLowering& nodes, GateBuilder& builder) {
  Port port{.spec = output.spec, .encoding = analysis.encoding_of(output, form)};
  const ColumnType& type = port.spec.type;
  if (type.is_fraction() && builder.is_on_bits())
    throw analysis.graph.query().error_at(
        output.place, "a fraction cannot be computed modulo 2, the plaintext modulus here",
        "let paramgen --circuit choose the modulus");

  std::vector<Affine> values;
  for (std::size_t row = 0; row < output.values.size(); ++row) {
    const language::NodeId node = output.values[row];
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

Lowered lower(const language::Analysis& analysis, const Target& target) {
  GateBuilder builder(analysis.graph.query().origin, target.modulus, target.most_gates);
  builder.circuit().set_summary_rows(analysis.summary_rows);
  Lowered result{builder.circuit()};
  NodeLowering nodes(analysis, target, builder, result);
  const std::vector<Form> forms = target.forms.empty()
                                      ? result_forms(analysis, {}, {.is_bit_sliced = builder.is_on_bits()})
                                      : target.forms;
  for (std::size_t index = 0; index < forms.size(); ++index)
    add_output(analysis, analysis.outputs[index], forms[index], target, nodes, builder);
  result.circuit = rewrite::in_frugal_order(builder.circuit());
  return result;
}

}  // namespace hetool::integers
