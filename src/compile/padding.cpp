#include "compile/padding.h"

namespace hetool::compile {

PaddingFacts padding_of(const format::ContainerReader& table, std::size_t column) {
  const format::Header& header = table.header();
  if (header.rows() == 1) return PaddingFacts::of(Padding::first_row);
  // An upload gets its padding when it is read.
  if (header.kind == format::FileKind::upload || header.row_layout.unused_slots() == 0) return {};
  return PaddingFacts::of(header.columns[column].encoding.padding);
}

Padding stored_padding(const PaddingFacts& facts, const format::Header& table) {
  // A single row fills all the slots of its batch, which goes without saying.
  if (table.rows() == 1) return Padding::unknown;
  const Padding padding = facts.stored(table.parameters.schema().first_row_padding);
  return padding == Padding::zero ? table.parameters.plaintexts().constant_padding : padding;
}

}  // namespace hetool::compile
