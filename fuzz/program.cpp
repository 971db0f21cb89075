
#include "circuit/clear.h"
#include "compile/integers/lowering.h"
#include "drivers/ckks/lower/lowering.h"
#include "language/interpret/interpreter.h"
#include "language/syntax/parser.h"
#include "properties.h"
#include "targets.h"

namespace hetool::fuzz {
namespace {

constexpr std::size_t kProgramRows = 4;
constexpr Word kProgramModulus = 257;
/// Above these, making gates would take the time of thousands of other inputs.
constexpr std::size_t kMostLoweredNodes = 200;
constexpr std::size_t kMostLoweredBits = 40;

/// Both ends of the type, and values in between. `turn` makes columns differ.
void fill_column(Column& column, std::size_t turn) {
  const ColumnType& type = column.spec.type;
  for (std::size_t row = 0; row < kProgramRows; ++row) {
    const std::size_t step = (row + turn) % kProgramRows;
    if (type.is_real()) {
      store_bits(column, row, 0, type.bits, (step % 2 == 0 ? type.lowest : type.highest).pack());
      continue;
    }
    const Range range = Range::of(type);
    const mpz_class value = range.lowest + (range.size() - 1) * step / (kProgramRows - 1);
    for (std::size_t bit = 0; bit < type.bits; ++bit)
      store_bits(column, row, bit, 1, mpz_tstbit(value.get_mpz_t(), bit));
  }
}

/// A column that the program does not declare is a signed one of five bits.
language::Analysis analyse_on_bits(const language::Query& program) {
  const auto find_column = [](const std::string& name, const std::optional<ColumnType>& declared) {
    return language::InputColumn{{name, declared.value_or(ColumnType{ColumnType::Kind::signed_integer, 5})}};
  };
  return language::analyse(program, {find_column, {kProgramRows, kProgramRows}, kProgramModulus});
}

bool is_quick_to_lower(const language::Analysis& analysis) {
  if (analysis.graph.size() > kMostLoweredNodes) return false;
  for (language::NodeId node = 0; node < analysis.graph.size(); ++node)
    if (bit_length(analysis.graph[node].range.magnitude()) > kMostLoweredBits) return false;
  return true;
}

bool has_residues(const language::Analysis& analysis) {
  for (language::NodeId node = 0; node < analysis.graph.size(); ++node)
    if (analysis.graph[node].modulus != 0) return true;
  return false;
}

void check_gates(const language::Analysis& analysis, const Table& table, const Table& expected) {
  static_cast<void>(unless_refused([&] { return integers::lower(analysis, {kProgramModulus}); }));
  if (has_residues(analysis) || analysis.summary_rows > 0) return;
  const auto lowered = unless_refused([&] { return integers::lower(analysis, {2}); });
  if (!lowered || lowered->circuit.has_totals()) return;
  Table inputs{.rows = table.rows};
  for (const integers::PortSource& source : lowered->sources) {
    if (!source.input) return;
    inputs.columns.push_back(table.columns[*source.input]);
  }
  ensure(same_values(evaluate_clear(lowered->circuit, inputs_from(inputs), inputs.rows), expected),
         "a program's gates compute what its interpreter does");
}

}  // namespace

void check_program(std::string_view bytes) {
  // One that declares no input is taken as -e takes it.
  const language::Inputs inputs = bytes.find("input") == std::string_view::npos ? language::Inputs::from_files
                                                                                : language::Inputs::declared;
  const auto program =
      unless_refused([&] { return language::parse("input.he", std::string(bytes), inputs); });
  if (!program) return;
  static_cast<void>(program->undeclared_names());
  const auto analysis = unless_refused([&] { return analyse_on_bits(*program); });
  if (!analysis) return;
  for (const language::InputColumn& input : analysis->inputs) check_column(input.spec);
  for (const language::OutputColumn& output : analysis->outputs) check_column(output.spec);

  Table table = blank_table(specs_of(analysis->inputs), kProgramRows);
  for (std::size_t index = 0; index < table.columns.size(); ++index) fill_column(table.columns[index], index);
  const auto expected = unless_refused(
      [&] { return language::Interpreter(*analysis, inputs_from(table), table.rows).outputs(); });
  if (!expected || !is_quick_to_lower(*analysis)) return;
  if (analysis->has_reals())
    static_cast<void>(unless_refused([&] { return ckks::lower(*analysis, {.function_bits = 6}); }));
  else
    check_gates(*analysis, table, *expected);
}

}  // namespace hetool::fuzz
