#include "drivers/exact/lower/behind_cipher.h"

#include <algorithm>

#include "circuit/ciphers/transcipher.h"

namespace hetool::plan {

void put_behind_cipher(Job& job, const Request& request, const std::vector<bool>& is_uploaded,
                       const std::vector<ColumnSpec>& columns) {
  if (std::ranges::count(is_uploaded, true) == 0) return;
  const simon::Variant& cipher = *transcipher::find_cipher(request.transcipher);
  std::vector<std::optional<transcipher::Placement>> placements(is_uploaded.size());
  std::size_t row_bits = 0;
  for (const ColumnSpec& column : columns) {
    for (std::size_t port = 0; port < placements.size(); ++port)
      if (is_uploaded[port] && names_match(job.circuit.inputs()[port].spec.name, column.name)) {
        placements[port] = {0, row_bits};
        job.encrypted[port] = false;
      }
    row_bits += column.type.bits;
  }
  // However the columns are spread over uploads, so few bits stay in the low half of a block.
  const bool is_short = request.circuits.size() == 1 && row_bits <= cipher.block_bits / 2;
  job.circuit =
      transcipher::strip_first(job.circuit, cipher, placements,
                               is_short ? transcipher::Stream::exact : transcipher::Stream::noisiest)
          .circuit;
  job.encrypted.push_back(true);
  job.encrypted.resize(job.circuit.inputs().size());
}

void refuse_cipher(const std::string& reason) {
  throw Error(
      ExitCode::bad_input,
      "--transcipher: this cannot follow the cipher, which leaves bits modulo 2: " + reason,
      "leave out --transcipher and encrypt with public.key, or output each row and go on after decryption");
}

}  // namespace hetool::plan
