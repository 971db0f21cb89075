#include "compile/sources.h"

#include "compile/padding.h"

namespace hetool::compile {

std::vector<Source> sources_of(const std::vector<engine::Input>& inputs) {
  std::vector<Source> sources;
  for (const engine::Input& input : inputs) {
    Source& source = sources.emplace_back(Source{input.file, input.label});
    if (const format::ContainerReader* file = input.encrypted()) {
      source.rows = file->header().rows();
      source.rows_skipped = file->header().rows_skipped;
      source.segments = file->header().row_layout.segments();
      for (const StoredColumn& column : file->header().columns)
        source.columns.push_back({.spec = column.spec,
                                  .encoding = column.encoding,
                                  .padding = padding_of(*file, source.columns.size())});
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

std::vector<Source> sources_with_constants(const std::vector<engine::Input>& inputs) {
  std::vector<Source> sources = sources_of(inputs);
  for (std::size_t index = 0; index < sources.size(); ++index) {
    if (inputs[index].encrypted() != nullptr || sources[index].rows != 1) continue;
    for (std::size_t position = 0; position < sources[index].columns.size(); ++position) {
      language::InputColumn& column = sources[index].columns[position];
      const ClearInput cell = inputs[index].clear(position);
      if (column.spec.type.is_real())
        column.constant = Decimal::unpack(cell.value(0)).value();
      else
        column.encoding.narrowed = {cell.integer(0), cell.integer(0)};
    }
  }
  return sources;
}

}  // namespace hetool::compile
