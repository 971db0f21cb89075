#pragma once

#include <memory>

#include "drivers/scheme.h"

namespace hetool::ckks {

/// A real gets only the digits that its error bound supports. With `shares`, it is flooded first.
[[nodiscard]] std::unique_ptr<drivers::Decoder> make_decoder(const ring::Ring& ring,
                                                             const rns::SmallPoly& secret,
                                                             const format::ContainerReader& table,
                                                             bool shares);

/// Whether every slot of each of a column's ciphertexts has its one row.
[[nodiscard]] inline bool has_one_value(const format::Header& table, const StoredColumn& column) {
  return column.encoding.form != Form::cells &&
         (table.rows() == 1 ||
          (table.rows() == table.batches() && column.encoding.padding == Padding::first_row));
}

}  // namespace hetool::ckks
