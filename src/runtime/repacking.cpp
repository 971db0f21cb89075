#include "runtime/repacking.h"

#include <algorithm>

#include "drivers/registry.h"
#include "runtime/memory_needs.h"

namespace hetool::runtime {
namespace {

/// So many wires are gathered together, since neighbours are unfolded together.
constexpr std::size_t kGatheredWires = 8;

bool has_zero_padding(const format::Header& table) {
  return table.rows() > 1 && std::ranges::all_of(table.columns, [](const StoredColumn& column) {
           return column.encoding.padding == Padding::zero;
         });
}

}  // namespace

Repacking::Repacking(const std::vector<format::ContainerReader>& tables,
                     const std::vector<std::vector<std::size_t>>& columns)
    : slots_(tables[0].header().parameters.slots()) {
  for (std::size_t table = 0; table < tables.size(); ++table) {
    const format::Header& header = tables[table].header();
    for (std::size_t batch = 0; batch < header.batches(); ++batch) {
      const std::size_t rows = header.row_layout.batch(batch).rows;
      add_batch(
          {&tables[table], &columns[table], batch, 0, rows, 0, rows < slots_ && !has_zero_padding(header)});
    }
  }
}

void Repacking::add_batch(drivers::Piece whole) {
  // A full batch stays as it is, since moving it would gain none.
  if (whole.rows == slots_ && segments_.back() % slots_ != 0) segments_.push_back(0);
  const std::size_t half = slots_ / 2;
  for (drivers::Piece piece = whole; piece.first < whole.rows; piece.first += piece.rows) {
    piece.target = segments_.back() % slots_;
    piece.rows = whole.rows - piece.first;
    if (piece.target != piece.first)
      piece.rows = std::min({piece.rows, half - piece.first % half, half - piece.target % half});
    piece.needs_mask = whole.needs_mask || piece.rows < whole.rows;
    if (piece.target == 0) batches_.emplace_back();
    batches_.back().push_back(piece);
    segments_.back() += piece.rows;
  }
}

format::Header Repacking::write(format::Header stack, const format::ContainerReader& key,
                                os::OutputFile& output, const engine::Options& options) const {
  const Parameters& parameters = key.header().parameters;
  const drivers::Scheme& scheme = drivers::scheme_of(parameters);
  const os::MemoryFit memory("merge", moving_memory(parameters, parameters.keys().moves.size()));
  const std::unique_ptr<ring::Ring> ring = parameters.make_ring(*options.backend);
  const std::unique_ptr<drivers::Gatherer> gatherer = scheme.gatherer(*ring, key);

  stack.content_id = Hasher().add_bytes(stack.content_id).add_bytes(key.header_digest()).finish();
  stack.row_layout = {segments_, slots_};
  stack.folded.clear();
  for (std::size_t index = 0; index < stack.columns.size(); ++index) {
    StoredColumn& column = stack.columns[index];
    for (const std::vector<drivers::Piece>& pieces : batches_)
      column = scheme.stacked(parameters, column, gatherer->describe(pieces, index, column)).value();
    column.encoding.padding = Padding::zero;
  }
  if (drivers::budget_bits(scheme, stack) < scheme.least_budget_bits())
    throw Error(ExitCode::wrong_result, "these tables have too little noise budget left to move their rows",
                "stack them without --key");

  const format::ContainerWriter writer(output, stack);
  const std::vector<format::ColumnWire> wires = format::wires_by_name(stack);
  const std::size_t blocks = divide_rounding_up(wires.size(), kGatheredWires);
  engine::for_each_chunk(batches_.size() * blocks, options.progress, [&](std::uint64_t index) {
    const std::size_t first = index % blocks * kGatheredWires;
    const std::span own = std::span(wires).subspan(first, std::min(kGatheredWires, wires.size() - first));
    const std::vector<rlwe::Ciphertext> gathered = gatherer->gather(batches_[index / blocks], own);
    for (std::size_t at = 0; at < own.size(); ++at)
      writer.write_ciphertext(writer.layout().position(index / blocks, own[at].column, own[at].wire, 0),
                              gathered[at]);
  });
  return stack;
}

}  // namespace hetool::runtime
