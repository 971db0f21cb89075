#include "compile/padding.h"

#include <algorithm>
#include <cmath>

#include "runtime/common.h"

namespace hetool::runtime {
namespace {

/// By its noise, whose last digits depend on the maths library.
bool is_fresh(const io::StoredColumn& column, const Parameters& parameters) {
  const auto is_near = [](double a, double b) { return std::abs(a - b) <= 1e-9 * std::abs(b); };
  return std::ranges::any_of(std::array{false, true}, [&](bool from_secret_key) {
    const io::StoredColumn fresh =
        describe_fresh_column(column.spec, column.encoding, from_secret_key, parameters);
    return column.limbs == fresh.limbs && column.scales == fresh.scales &&
           std::ranges::equal(column.noise, fresh.noise, is_near);
  });
}

/// Format version 1 can only say that they are 0, but more may follow from the rest of the header.
Padding padding_in_version_1(const io::Header& table, const io::StoredColumn& column) {
  if (table.row_layout.most_rows_in_batch() == 1) return Padding::first_row;
  const auto ends_in_one_row = [&table](std::uint64_t rows) { return rows % table.parameters.slots() == 1; };
  const bool may_repeat_a_row =
      !table.origins.rows.empty() && std::ranges::any_of(table.row_layout.segments(), ends_in_one_row);
  return table.parameters.is_real() && !may_repeat_a_row && is_fresh(column, table.parameters)
             ? Padding::public_values
             : Padding::unknown;
}

}  // namespace

PaddingFacts padding_of(const io::ContainerReader& table, std::size_t column) {
  const io::Header& header = table.header();
  const io::StoredColumn& stored = header.columns[column];
  if (header.rows() == 1) return PaddingFacts::of(Padding::first_row);
  // An upload gets its padding when it is read.
  if (header.kind == io::FileKind::upload || header.row_layout.unused_slots() == 0) return {};
  const bool is_stated = table.version() >= 2 || stored.encoding.padding != Padding::unknown;
  return PaddingFacts::of(is_stated ? stored.encoding.padding : padding_in_version_1(header, stored));
}

Padding public_padding(const Binding& binding, const std::vector<Source>& sources, bool is_summary) {
  const auto has_first_row = [&sources](const ColumnRef& ref) {
    return sources[ref.source].columns[ref.column].padding.is_first_row;
  };
  return !is_summary && std::ranges::all_of(binding.inputs, has_first_row) &&
                 std::ranges::all_of(binding.kept, has_first_row, &KeptColumn::origin)
             ? Padding::first_row
             : Padding::zero;
}

Padding stored_padding(const PaddingFacts& facts, const io::Header& table) {
  // A single row fills all the slots of its batch, which goes without saying.
  if (table.rows() == 1) return Padding::unknown;
  const Padding padding = facts.stored(table.parameters.spec().first_row_padding);
  // Under CKKS a wire's 0 is the centre of its range.
  return table.parameters.is_real() && padding == Padding::zero ? Padding::public_values : padding;
}

}  // namespace hetool::runtime
