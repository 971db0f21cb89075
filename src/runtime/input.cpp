#include "runtime/input.h"

namespace hetool::runtime {

ClearInput Input::clear(std::size_t column) const {
  const auto* table = std::get_if<Table>(&content);
  return table != nullptr ? ClearInput{&table->columns[column], table->rows} : ClearInput{};
}

std::vector<Source> sources_of(const std::vector<Input>& inputs) {
  std::vector<Source> sources;
  for (const Input& input : inputs) {
    Source& source = sources.emplace_back(Source{input.file, input.label});
    if (const io::ContainerReader* file = input.encrypted()) {
      source.rows = file->header().rows();
      source.rows_skipped = file->header().rows_skipped;
      source.segments = file->header().row_layout.segments();
      for (const io::StoredColumn& column : file->header().columns)
        source.columns.push_back({column.spec, column.encoding});
      continue;
    }
    const auto& table = std::get<Table>(input.content);
    source.rows = table.rows;
    source.rows_skipped = table.rows_skipped;
    for (const Column& column : table.columns)
      source.columns.push_back({.spec = column.spec, .encrypted = false});
  }
  return sources;
}

std::vector<ClearInput> clear_columns(const std::vector<Input>& inputs, const std::vector<ColumnRef>& refs) {
  std::vector<ClearInput> columns;
  columns.reserve(refs.size());
  for (const ColumnRef& ref : refs) columns.push_back(inputs[ref.source].clear(ref.column));
  return columns;
}

}  // namespace hetool::runtime
