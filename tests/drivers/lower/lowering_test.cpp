#include "compile/integers/lowering.h"

#include <set>

#include "compile/integers/bit_needs.h"
#include "language/interpret/interpreter.h"
#include "language/syntax/parser.h"
#include "support/catch.h"
#include "support/random_programs.h"

using namespace hetool;
using test::Numbers;

namespace {

constexpr std::size_t kUnusedSlots = 2;

/// How a sample meets the gates.
struct Arrangement {
  mpz_class modulus;
  bool zero_padded = false;
  bool last_is_public = false;
};

/// The slots of each wire of a column. Those without a row hold the first row again, unless they are zero.
std::vector<Numbers> encode(const Port& port, Numbers values) {
  const std::size_t rows = values.size();
  values.resize(rows + kUnusedSlots, port.encoding.padding == Padding::zero ? 0 : values[0]);
  if (port.encoding.form == Form::whole) return {values};
  std::vector<Numbers> wires(port.wires.size());
  for (std::size_t wire = 0; wire < wires.size(); ++wire)
    for (const mpz_class& value : values)
      wires[wire].emplace_back(port.encoding.form == Form::bits ? mpz_tstbit(value.get_mpz_t(), wire)
                                                                : static_cast<int>(value == wire + 1));
  return wires;
}

void run_gates(const Circuit& circuit, const mpz_class& modulus, std::vector<Numbers>& wires) {
  for (std::size_t wire = 0; wire < wires.size(); ++wire) {
    const Gate& gate = circuit.gates()[wire];
    for (std::size_t slot = 0; slot < wires[wire].size() && gate.kind != Gate::Kind::input; ++slot) {
      mpz_class value = gate.constant;
      if (gate.kind == Gate::Kind::product)
        value = wires[gate.operands[0]][slot] * wires[gate.operands[1]][slot];
      else if (gate.kind == Gate::Kind::total)
        for (const mpz_class& term : wires[gate.operands[0]]) value += term;
      else
        for (std::size_t term = 0; term < gate.operands.size(); ++term)
          value += gate.weight(term) * wires[gate.operands[term]][slot];
      wires[wire][slot] = (value % modulus + modulus) % modulus;
    }
  }
}

std::optional<mpq_class> decode(const Port& port, std::span<const Wire> own,
                                const std::vector<Numbers>& wires, std::size_t slot,
                                const mpz_class& modulus) {
  const ColumnType& type = port.spec.type;
  mpz_class value;
  if (port.encoding.form == Form::bits) {
    for (std::size_t bit = 0; bit < own.size(); ++bit)
      value += (type.is_signed() && bit + 1 == own.size() ? -1 : 1) * wires[own[bit]][slot] << bit;
  } else {
    value = least_residue(wires[own[0]][slot], modulus);
  }
  REQUIRE(port.encoding.range(type).holds({value, value}));
  if (!type.is_fraction()) return value;
  if (wires[own[1]][slot] == 0) return std::nullopt;
  return mpq_class(value) / wires[own[1]][slot];
}

/// The sample's result by the interpreter, and by its gates on slots in the clear.
void check_sample(const test::Sample& sample, const Arrangement& arrangement) {
  const language::Query program = language::parse("random.he", sample.text, language::Inputs::declared);
  const Table table = test::table_of(sample.specs, sample.columns);
  std::vector<ClearInput> clear;
  clear.reserve(table.columns.size());
  for (const Column& column : table.columns) clear.push_back({&column, table.rows});

  for (std::set<std::size_t> bit_inputs;;) {
    std::size_t found = 0;
    const auto find_column = [&](const std::string& /*name*/, const std::optional<ColumnType>& /*declared*/) {
      const ColumnSpec& spec = sample.specs[found];
      Encoding encoding =
          arrangement.modulus == 2 ? Encoding{} : Encoding{fresh_form(spec.type, bit_inputs.contains(found))};
      encoding.padding = arrangement.zero_padded ? Padding::zero : Padding::unknown;
      return language::InputColumn{spec, encoding, found++ != 2 || !arrangement.last_is_public};
    };
    const language::Analysis analysis = language::analyse(program, {find_column, {table.rows, table.rows}});
    language::Interpreter interpreter(analysis, clear, table.rows);
    const integers::BitNeeds needs =
        arrangement.modulus == 2
            ? integers::BitNeeds{}
            : integers::find_bit_needs(analysis, integers::result_forms(analysis, {}, {}));
    if (!needs.inputs.empty()) {
      bit_inputs.insert(needs.inputs.begin(), needs.inputs.end());
      continue;
    }
    const integers::Lowered lowered = integers::lower(
        analysis, {.modulus = arrangement.modulus,
                   .unused_slots = kUnusedSlots,
                   .scalar = [&interpreter](language::NodeId node) { return interpreter.scalar(node); }});
    REQUIRE((test::values_of(interpreter.outputs()) == sample.expected));

    const Circuit& circuit = lowered.circuit;
    std::vector<Numbers> wires(circuit.gates().size(), Numbers(table.rows + kUnusedSlots));
    for (std::size_t index = 0; index < lowered.sources.size(); ++index) {
      const Port& port = circuit.inputs()[index];
      const auto& [input, node] = lowered.sources[index];
      Numbers values = input ? sample.columns[*input] : Numbers{};
      if (!input) {
        const std::vector derived = test::values_of({table.rows, {interpreter.column(port.spec, node)}});
        for (const auto& value : derived[0]) values.push_back(value.value().get_num());
      }
      const std::vector<Numbers> encoded = encode(port, values);
      for (std::size_t wire = 0; wire < encoded.size(); ++wire) wires[port.wires[wire]] = encoded[wire];
    }
    run_gates(circuit, arrangement.modulus, wires);

    std::vector<test::Rationals> result;
    const std::size_t groups = circuit.summary_rows();
    for (const Port& port : circuit.outputs()) {
      const std::size_t width = port.encoding.wires(port.spec.type);
      test::Rationals& values = result.emplace_back();
      for (std::size_t row = 0; row < (groups > 0 ? groups : table.rows); ++row)
        values.push_back(decode(port, std::span(port.wires).subspan(groups > 0 ? row * width : 0, width),
                                wires, groups > 0 ? 0 : row, arrangement.modulus));
    }
    REQUIRE((result == sample.expected));
    return;
  }
}

}  // namespace

TEST_CASE("the gates of random programs compute what GMP does, on bits and on integers", "[long]") {
  // A Mersenne prime, with room for any result.
  const mpz_class prime = (mpz_class(1) << 521) - 1;
  for (std::size_t seed = 0; seed < 1200; ++seed) {
    const test::Sample sample =
        test::draw_sample(seed, {.column_bits = 2 + seed / 4 % 9, .nesting = 3}, 1 + seed / 4 % 7);
    CAPTURE(seed, sample.text);
    const bool last_is_public = seed % 3 == 0;
    check_sample(sample, {prime, seed % 5 < 2, last_is_public});
    if (seed % 4 == 0) check_sample(sample, {2, false, last_is_public});
  }
}
