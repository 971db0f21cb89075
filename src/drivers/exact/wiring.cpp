#include "drivers/exact/wiring.h"

#include <algorithm>
#include <iterator>
#include <map>

#include "compile/integers/lowering.h"
#include "language/interpret/interpreter.h"

namespace hetool::exact {
namespace {

using FeedKind = PortFeed::Kind;

PortFeed public_feed(ClearInput clear, Padding padding) {
  clear.pads_with_first = padding == Padding::first_row;
  return {.clear = clear,
          .padding = clear.repeats || clear.pads_with_first ? PaddingFacts::of_constant(false)
                                                            : PaddingFacts::of(Padding::zero)};
}

PortFeed feed_of(const compile::Job& job, std::size_t input, const language::InputColumn& column) {
  if (column.encrypted) return {.kind = FeedKind::column, .input = input, .padding = column.padding};
  const compile::Tables& tables = job.tables.value();
  return public_feed(tables.feeds[input].clear, tables.public_padding);
}

void pass_kept_through(Wiring& wiring, const compile::Job& job, const Plaintexts& plaintexts) {
  std::size_t input = job.inputs().size();
  for (const language::InputColumn& column : job.kept) {
    const ColumnSpec& spec = column.spec;
    const Encoding encoding =
        column.encrypted ? column.encoding : Encoding{fresh_form(spec.type, false, plaintexts)};
    wiring.circuit.add_output({spec, wiring.circuit.add_input(spec, encoding), encoding});
    wiring.ports.push_back(feed_of(job, input++, column));
  }
}

/// An upload is in the clear, and gets its padding when it is read.
PortFeed upload_feed(const compile::Job& job, FeedKind kind, std::size_t input, std::size_t block = 0) {
  PortFeed feed;
  if (job.tables)
    feed = public_feed({.rows = job.tables->feeds[input].file->header().rows()}, job.tables->public_padding);
  return {kind, input, block, feed.clear, feed.padding};
}

/// Puts the cipher before the circuit, if any of its inputs is an upload.
void add_transciphering(Wiring& wiring, const compile::Job& job, std::string_view cipher) {
  std::vector<std::optional<transcipher::Placement>> placements(wiring.ports.size());
  // One input that lies in each upload.
  std::map<std::size_t, std::size_t> inputs;
  for (std::size_t port = 0; port < placements.size(); ++port) {
    PortFeed& feed = wiring.ports[port];
    if (feed.kind != FeedKind::column || !job.uploads.contains(feed.input)) continue;
    inputs[placements[port].emplace(job.uploads.at(feed.input)).upload] = feed.input;
    feed = upload_feed(job, FeedKind::upload_bits, feed.input);
  }
  if (inputs.empty()) return;
  transcipher::Stripping stripped =
      transcipher::strip_first(wiring.circuit, *transcipher::find_cipher(cipher), placements, job.stream);
  wiring.circuit = std::move(stripped.circuit);
  // The bits of an upload key are in every slot.
  wiring.ports.push_back({.kind = FeedKind::upload_key, .padding = PaddingFacts::of(Padding::first_row)});
  for (const transcipher::Block& block : stripped.blocks)
    wiring.ports.push_back(upload_feed(job, FeedKind::upload_counter, inputs.at(block.upload), block.index));
}

Wiring finished(Wiring wiring, const compile::Job& job, const Plaintexts& plaintexts,
                std::string_view cipher) {
  pass_kept_through(wiring, job, plaintexts);
  if (plaintexts.is_bit_sliced) add_transciphering(wiring, job, cipher);
  return wiring;
}

}  // namespace

std::vector<PaddingFacts> Wiring::input_padding() const {
  std::vector<PaddingFacts> facts;
  std::ranges::transform(ports, std::back_inserter(facts), &PortFeed::padding);
  return facts;
}

bool Wiring::shows_padding() const {
  return circuit.summary_rows() == 0 &&
         !std::ranges::all_of(padding_of_outputs(circuit, input_padding()), &PaddingFacts::is_harmless);
}

Wiring Wiring::masked(MaskPlace place, std::size_t rows) const {
  Wiring result{with_row_mask(circuit, input_padding(), place), ports, derived, true, is_finished_in_clear};
  Column ones{result.circuit.inputs().back().spec, {BitPlane(plane_words(rows), ~Word{0})}};
  result.derived.push_back(std::make_shared<const Column>(std::move(ones)));
  result.ports.push_back(public_feed({result.derived.back().get(), rows}, Padding::zero));
  return result;
}

Wiring wire_circuit(const compile::Job& job, Circuit circuit, const Plaintexts& plaintexts,
                    std::string_view cipher) {
  Wiring wiring{std::move(circuit)};
  for (const language::InputColumn& column : job.ports)
    wiring.ports.push_back(feed_of(job, wiring.ports.size(), column));
  return finished(std::move(wiring), job, plaintexts, cipher);
}

Wiring wire_query(const compile::Job& job, const std::vector<Form>& forms, const Plaintexts& plaintexts,
                  std::string_view cipher, std::size_t most_gates) {
  const language::Analysis& analysis = job.analysis.value();
  integers::Target target{.modulus = plaintexts.capacity, .forms = forms, .most_gates = most_gates};
  std::optional<language::Interpreter> interpreter;
  if (job.tables) {
    interpreter.emplace(analysis, job.tables->clear_inputs(), job.tables->rows.rows());
    target.unused_slots = job.tables->rows.unused_slots();
    if (!plaintexts.packs_words)
      target.scalar = [&interpreter](language::NodeId node) { return interpreter.value().scalar(node); };
    target.public_padding = job.tables->public_padding;
  }
  integers::Lowered lowered = integers::lower(analysis, target);
  Wiring wiring{.circuit = std::move(lowered.circuit), .is_finished_in_clear = analysis.finish.has_value()};
  for (const auto& [input, node] : lowered.sources) {
    const Port& port = wiring.circuit.inputs()[wiring.ports.size()];
    PortFeed& feed =
        wiring.ports.emplace_back(input ? feed_of(job, *input, analysis.inputs[*input]) : PortFeed{});
    if (input || !job.tables) continue;
    wiring.derived.push_back(std::make_shared<const Column>(interpreter.value().column(port.spec, node)));
    feed = public_feed({wiring.derived.back().get(), job.tables->rows.rows()}, port.encoding.padding);
  }
  return finished(std::move(wiring), job, plaintexts, cipher);
}

}  // namespace hetool::exact
