#include "format/version_1.h"

#include <algorithm>
#include <array>

#include "circuit/ciphers/transcipher.h"
#include "format/json_field.h"
#include "format/uploads.h"

namespace hetool::format {
namespace {

/// Only its noise tells that a column is fresh. The last digits of that depend on the maths library.
bool is_fresh(const StoredColumn& column, const Parameters& parameters) {
  const auto is_near = [](double a, double b) { return std::abs(a - b) <= 1e-9 * std::abs(b); };
  return std::ranges::any_of(std::array{false, true}, [&](bool from_secret_key) {
    const StoredColumn fresh = parameters.fresh_column(column.spec, column.encoding, from_secret_key);
    return column.limbs == fresh.limbs && column.scales == fresh.scales &&
           std::ranges::equal(column.noise, fresh.noise, is_near);
  });
}

/// The header can only say that unused slots hold 0, but more may follow from the rest of it.
Padding implied_padding(const Header& table, const StoredColumn& column) {
  if (table.row_layout.most_rows_in_batch() == 1) return Padding::first_row;
  const auto ends_in_one_row = [&table](std::uint64_t rows) { return rows % table.parameters.slots() == 1; };
  const bool may_repeat_a_row =
      !table.origins.rows.empty() && std::ranges::any_of(table.row_layout.segments(), ends_in_one_row);
  return !column.scales.empty() && !may_repeat_a_row && is_fresh(column, table.parameters)
             ? Padding::public_values
             : Padding::unknown;
}

}  // namespace

void upgrade_parameters(Json& file, const std::string& origin) {
  const Field root(file, "the whole file", origin);
  Json gained{{"first_row_padding", false}, {"no_sharing", false}};
  // Its reals were sized for an error of a whole unit, and would miss their precision with one digit fewer.
  if (root.has("scale_bits"))
    gained["last_digit_error"] = 1;
  else
    gained["product_key"] = root["depth"].count() > 0;
  if (root.has("reduction"))
    root["reduction"].expect(root["reduction"].text() != "split", "a reduction of format version 1");
  if (root.has("transcipher"))
    root["transcipher"].expect(root["transcipher"].text() != "aes128", "a cipher of format version 1");
  for (const auto& item : gained.items())
    if (root.has(item.key())) root[item.key()].expect(false, "no such key in format version 1");
  file.update(gained);
}

Header read_version_1(HeaderReader& reader) {
  Header& read = reader.header();
  reader.read_rows();
  reader.read_columns([&reader](StoredColumn& column) {
    reader.read_form(column);
    reader.check(column.encoding.padding <= Padding::zero, "an unknown padding");
  });
  read.origins.rows = reader.digests();
  if (read.kind == FileKind::secret_key) reader.read_passphrase();
  if (read.kind == FileKind::shard) reader.read_shard();
  if (read.kind >= FileKind::upload) read.counter = {reader.number<Word>(), reader.number<Word>()};
  Header header = reader.finish();

  // Its keys have no names, and stand in this order.
  if (header.kind == FileKind::eval_key) header.keys = header.parameters.key_purposes();
  if (header.kind == FileKind::upload) {
    // It has a nonce, which stands above the count of blocks.
    header.counter.start = (header.counter.start << cipher_of(header).limit_bits()) + header.counter.blocks;
  } else if (header.rows() > 1) {
    for (StoredColumn& column : header.columns)
      if (column.encoding.padding == Padding::unknown)
        column.encoding.padding = implied_padding(header, column);
  }
  return header;
}

}  // namespace hetool::format
