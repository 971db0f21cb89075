#include "engine/input.h"

#include <algorithm>

#include "base/parallel.h"
#include "compile/padding.h"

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

std::vector<Source> sources_with_constants(const std::vector<Input>& inputs) {
  std::vector<Source> sources = sources_of(inputs);
  for (std::size_t index = 0; index < sources.size(); ++index) {
    if (inputs[index].encrypted() != nullptr || sources[index].rows != 1) continue;
    for (std::size_t position = 0; position < sources[index].columns.size(); ++position) {
      program::InputColumn& column = sources[index].columns[position];
      const ClearInput cell = inputs[index].clear(position);
      if (column.spec.type.is_real())
        column.constant = Decimal::unpack(cell.value(0)).value();
      else
        column.encoding.narrowed = {cell.integer(0), cell.integer(0)};
    }
  }
  return sources;
}

std::vector<ClearInput> clear_columns(const std::vector<Input>& inputs, const std::vector<ColumnRef>& refs) {
  std::vector<ClearInput> columns;
  columns.reserve(refs.size());
  for (const ColumnRef& ref : refs) columns.push_back(inputs[ref.source].clear(ref.column));
  return columns;
}

void require_encrypted(const Binding& binding, const std::vector<Input>& inputs) {
  const auto is_encrypted = [](const Input& input) { return input.encrypted() != nullptr; };
  bool found = binding.inputs.empty() && std::ranges::any_of(inputs, is_encrypted);
  for (const ColumnRef& ref : binding.inputs) found = found || is_encrypted(inputs[ref.source]);
  for (const KeptColumn& kept : binding.kept) found = found || is_encrypted(inputs[kept.origin.source]);
  if (!found)
    throw Error(ExitCode::bad_input, "none of the circuit's inputs is encrypted",
                "encrypt one, or compute in the clear with --clear");
}

void verify_unread_chunks(const std::vector<Input>& inputs, const io::ContainerReader& key,
                          const LoadedWires& loaded, const Destination& destination) {
  const auto verify_unless_loaded = [&](const io::ContainerReader& file, std::uint64_t first,
                                        std::uint64_t last) {
    parallel_for(last - first, [&](std::size_t offset) {
      const io::ChunkLayout::Place place = file.layout().locate(first + offset);
      if (destination.skips_work() || !loaded.contains({&file, place.column, place.wire}))
        file.verify(first + offset);
    });
  };
  verify_unless_loaded(key, destination.skips_work() ? 0 : key.layout().first_upload_key_chunk(),
                       key.layout().chunks());
  for (const Input& input : inputs) {
    const io::ContainerReader* file = input.encrypted();
    if (file == nullptr) continue;
    const io::ChunkLayout& layout = file->layout();
    // An upload is small, and its chunks do not follow the batches.
    const bool is_split = destination.header().kind == io::FileKind::shard &&
                          file->header().kind == io::FileKind::table && file->header().rows() > 1;
    const auto start_of = [&](std::size_t batch) {
      return std::min(layout.position(batch, 0, 0, 0), layout.chunks());
    };
    verify_unless_loaded(*file, is_split ? start_of(destination.batches().first) : 0,
                         is_split ? start_of(destination.batches().last) : layout.chunks());
  }
}

}  // namespace hetool::runtime
