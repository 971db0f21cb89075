#include "runtime/decrypt.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <mutex>

#include "circuit/clear.h"
#include "ring/bit_slots.h"
#include "ring/fermat_ring.h"
#include "schemes/bfv/encryption.h"

namespace hetool::runtime {
namespace {

void refuse_doubt(const std::string& doubt, const Options& options) {
  if (!doubt.empty() && !options.unchecked)
    throw Error(ExitCode::wrong_result, doubt,
                "compute it again, on parameters made for all its circuits; --unchecked prints it anyway");
}

}  // namespace

Decrypted decrypt_table(const io::ContainerReader& key, const io::ContainerReader& file,
                        const Options& options) {
  require_kind(file, {io::FileKind::table}, "decryption");
  require_usable(file, key, options);

  // Noise that has wrapped round can look small, so the bound comes first and the measurement second.
  const double predicted = predicted_budget_bits(file);
  Decrypted result{blank_table(specs_of(file.header().columns), file.header().rows),
                   std::numeric_limits<double>::infinity()};
  if (predicted < bfv::kMinBudgetBits)
    result.doubt = fmt::format("{}: its noise may be {:.0f} bits too large to decrypt", file.name(),
                               bfv::kMinBudgetBits - predicted);
  refuse_doubt(result.doubt, options);

  const Parameters& parameters = key.header().parameters;
  const ring::FermatRing ring(parameters.layout(), *options.backend);
  const rlwe::SecretKey secret(ring, key.read_secret(), parameters.chain(), parameters.spec().sigma);
  const ring::BitSlots slots(parameters.layout());
  std::mutex mutex;
  bool all_bits = true;
  for_each_chunk(file.layout().chunks(), options.progress, [&](std::uint64_t position) {
    const io::ChunkLayout::Place place = file.layout().locate(position);
    const bfv::Decryption decryption =
        bfv::decrypt(parameters.setting(), secret, file.read_ciphertext(position));
    const ring::BitSlots::Decoded decoded = slots.decode(decryption.plaintext);
    store_rows(result.table.columns[place.column].planes[place.bit], result.table.rows,
               place.batch * slots.words(), decoded.bits);
    const std::scoped_lock lock(mutex);
    result.measured_budget_bits = std::min(result.measured_budget_bits, decryption.budget_bits);
    all_bits = all_bits && decoded.valid;
  });

  if (result.doubt.empty() && result.measured_budget_bits < predicted)
    result.doubt = fmt::format(
        "{}: its noise breaks its bound: expected a budget of {:.1f} bits or more, measured {:.1f}",
        file.name(), predicted, result.measured_budget_bits);
  if (result.doubt.empty() && !all_bits)
    result.doubt = file.name() + ": it decrypts to values that are not bits";
  refuse_doubt(result.doubt, options);
  return result;
}

}  // namespace hetool::runtime
