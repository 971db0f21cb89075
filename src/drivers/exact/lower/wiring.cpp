#include "drivers/exact/lower/wiring.h"

#include <algorithm>

#include "compile/padding.h"
#include "drivers/exact/lower/lowering.h"
#include "language/interpret/interpreter.h"
#include "runtime/common.h"

namespace hetool::runtime {
namespace {

void feed(Wiring& wiring, const io::ContainerReader* file, std::size_t column, const ClearInput& clear) {
  wiring.clear.push_back(clear);
  wiring.encrypted.push_back({file, column});
  const bool has_noise = file != nullptr && file->header().kind == io::FileKind::table;
  wiring.estimates.push_back(has_noise ? std::optional(read_estimate(*file, column)) : std::nullopt);
}

void feed(Wiring& wiring, const Input& input, std::size_t column) {
  ClearInput clear = input.clear(column);
  clear.pads_with_first = wiring.public_padding == Padding::first_row;
  feed(wiring, input.encrypted(), column, clear);
}

void pass_through(Wiring& wiring, const Binding& binding, const std::vector<Input>& inputs,
                  const Parameters& parameters) {
  for (const auto& [spec, origin] : binding.kept) {
    const Input& input = inputs[origin.source];
    const Encoding encoding = input.encrypted() != nullptr
                                  ? input.encrypted()->header().columns[origin.column].encoding
                                  : parameters.encoding_for(spec, false);
    wiring.circuit.add_output({spec, wiring.circuit.add_input(spec, encoding), encoding});
    feed(wiring, input, origin.column);
  }
}

Wiring wire_program(const program::Program& program, const std::vector<std::string>& kept,
                    const std::vector<Input>& inputs, const Parameters& parameters, bool is_planned) {
  const std::vector<Source> sources = sources_with_constants(inputs);
  const auto [binding, analysis] = bind_program(program, kept, sources, parameters.spec().residue_modulus());
  binding.announce();
  require_encrypted(binding, inputs);
  if (analysis.has_reals())
    throw Error(
        ExitCode::bad_input, program.origin + " computes on real numbers, but these keys are for integers",
        "make parameters for it with hetool paramgen --circuit or -e, or with --depth L --scheme ckks");
  const io::RowLayout row_layout(binding.segments, parameters.slots());
  program::Interpreter interpreter(analysis, clear_columns(inputs, binding.inputs), binding.rows);
  program::Target target{.modulus = parameters.capacity(),
                         .unused_slots = row_layout.unused_slots(),
                         .scalar = [&interpreter](program::NodeId node) { return interpreter.scalar(node); },
                         .public_padding = public_padding(binding, sources, analysis.summary_rows > 0)};
  if (is_planned)
    target.bit_columns = {parameters.spec().bit_columns.begin(), parameters.spec().bit_columns.end()};
  program::Lowered lowered = program::lower(analysis, target);
  if (!lowered.lacking_bits.empty())
    throw program::lacks_bits(analysis.inputs[*lowered.lacking_bits.begin()].spec, program);

  Wiring wiring{std::move(lowered.circuit), binding, row_layout, target.public_padding};
  for (std::size_t port = 0; port < lowered.sources.size(); ++port) {
    if (const std::optional<std::size_t> input = lowered.sources[port].input) {
      feed(wiring, inputs[binding.inputs[*input].source], binding.inputs[*input].column);
      continue;
    }
    const Port& own = wiring.circuit.inputs()[port];
    wiring.derived.push_back(
        std::make_shared<const Column>(interpreter.column(own.spec, lowered.sources[port].node)));
    feed(wiring, nullptr, 0,
         {.column = wiring.derived.back().get(),
          .rows = binding.rows,
          .pads_with_first = own.encoding.padding == Padding::first_row});
  }
  pass_through(wiring, binding, inputs, parameters);
  return wiring;
}

}  // namespace

std::vector<PaddingFacts> Wiring::input_padding() const {
  const auto of_public = [](bool has_first_row) {
    return has_first_row ? PaddingFacts::of_constant(false) : PaddingFacts::of(Padding::zero);
  };
  std::vector<PaddingFacts> facts;
  facts.reserve(clear.size());
  for (std::size_t port = 0; port < clear.size(); ++port) {
    const auto [file, column] = encrypted[port];
    // The bits of an upload key are in every slot.
    facts.push_back(file == nullptr ? of_public(clear[port].repeats || clear[port].pads_with_first)
                    : file->header().kind == io::FileKind::eval_key ? PaddingFacts::of(Padding::first_row)
                                                                    : padding_of(*file, column));
  }
  for (const UploadInput& upload : uploads)
    facts[upload.port] = of_public(upload.file->header().rows() == 1 || public_padding == Padding::first_row);
  return facts;
}

bool Wiring::needs_row_mask() const {
  return circuit.summary_rows() == 0 && row_layout.unused_slots() > 0 &&
         !std::ranges::all_of(padding_of_outputs(circuit, input_padding()), &PaddingFacts::is_harmless);
}

Wiring Wiring::masked(MaskPlace place) const {
  Wiring result = *this;
  result.circuit = with_row_mask(circuit, input_padding(), place);
  result.has_row_mask = true;
  Column ones{result.circuit.inputs().back().spec, {BitPlane(plane_words(binding.rows), ~Word{0})}};
  result.derived.push_back(std::make_shared<const Column>(std::move(ones)));
  feed(result, nullptr, 0, {result.derived.back().get(), binding.rows});
  return result;
}

std::vector<Wiring> wire_up(const Computation& computation, const std::vector<std::string>& kept,
                            const std::vector<Input>& inputs, const Parameters& parameters) {
  const std::vector<std::string>& planned = parameters.spec().circuits;
  std::vector<Wiring> wirings;
  const Circuit* written = circuit_of(computation);
  if (written == nullptr) {
    wirings.push_back(wire_program(std::get<program::Program>(computation), kept, inputs, parameters,
                                   std::ranges::count(planned, name_of(computation)) > 0));
    return wirings;
  }
  if (!parameters.is_bit_sliced())
    throw Error(ExitCode::bad_input,
                written->name() + " works on bits, but these keys " +
                    (parameters.is_real() ? "are for real numbers" : "have an odd plaintext modulus"),
                "make parameters for it with hetool paramgen --circuit " + written->name());
  const std::vector<Source> sources = sources_of(inputs);
  const Binding binding = bind_circuit(*written, kept, sources);
  binding.announce();
  require_encrypted(binding, inputs);
  std::vector<Circuit> circuits = alternatives_of(computation);
  // Unless the keys are for one circuit alone, a later eval may need all the budget that this one can leave.
  if (planned.size() != 1) circuits.erase(circuits.begin(), circuits.end() - 1);
  for (Circuit& circuit : circuits) {
    Wiring& wiring = wirings.emplace_back(Wiring{std::move(circuit),
                                                 binding,
                                                 {binding.segments, parameters.slots()},
                                                 public_padding(binding, sources, false)});
    for (const ColumnRef& ref : binding.inputs) feed(wiring, inputs[ref.source], ref.column);
    pass_through(wiring, binding, inputs, parameters);
  }
  return wirings;
}

}  // namespace hetool::runtime
