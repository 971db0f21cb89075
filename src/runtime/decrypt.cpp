#include "runtime/decrypt.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <mutex>

#include "base/constant_time.h"
#include "drivers/ckks/run/decrypt.h"
#include "drivers/ckks/run/stored.h"
#include "drivers/exact/run/packing.h"
#include "ring/catalogue.h"
#include "runtime/memory_needs.h"
#include "schemes/exact/decryption.h"
#include "schemes/exact/variants.h"

namespace hetool::runtime {
namespace {

void refuse_doubt(const std::optional<Error>& doubt, const Options& options) {
  if (doubt && !options.unchecked)
    throw Error(doubt->code(), doubt->what(), doubt->hint() + "; --unchecked prints it anyway");
}

/// Fills a table from its chunks. Threads may share it.
class TableDecryptor {
 public:
  TableDecryptor(const io::ContainerReader& key, const io::ContainerReader& file,
                 const kernels::Backend& backend, Decrypted& result)
      : file_(file),
        parameters_(key.header().parameters),
        ring_(ring::make_ring(parameters_.shape(), parameters_.backend(backend))),
        cipher_(exact::make_cipher(*ring_, parameters_.setting())),
        secret_(*cipher_, key.read_secret()),
        packing_(parameters_, backend),
        result_(result) {}

  /// The chunks that are decrypted together: one for each plaintext modulus.
  [[nodiscard]] std::uint64_t groups() const { return file_.layout().chunks() / moduli().size(); }
  [[nodiscard]] bool all_valid() const { return validity_.reveal(); }

  void decrypt_group(std::uint64_t group) {
    std::vector<ring::Slots::Values> residues;
    for (std::size_t pass = 0; pass < moduli().size(); ++pass) {
      const exact::Decryption decryption =
          secret_.decrypt(moduli()[pass], file_.read_ciphertext(group * moduli().size() + pass));
      ring::Slots::Decoded decoded = packing_.slots(pass).decode(decryption.plaintext);
      residues.push_back(std::move(decoded.values));
      const std::scoped_lock lock(mutex_);
      result_.measured_budget_bits = branchless::min(result_.measured_budget_bits, decryption.budget_bits);
      validity_.require(decoded.valid);
    }
    store(file_.layout().locate(group * moduli().size()), residues);
  }

 private:
  [[nodiscard]] const std::vector<Word>& moduli() const { return parameters_.spec().plain_moduli; }

  void store(const io::ChunkLayout::Place& place, const std::vector<ring::Slots::Values>& residues) {
    Column& column = result_.table.columns[place.column];
    const Encoding& encoding = file_.header().columns[place.column].encoding;
    const auto [first_row, rows] = file_.header().row_layout.batch(place.batch);
    const bool is_whole = encoding.form == Form::whole;
    const Range range = !is_whole         ? Range{0, 1}
                        : place.wire == 0 ? encoding.range(column.spec.type)
                                          : encoding.denominator;
    const Packing::Joined joined = packing_.join(residues, range, rows);
    // Batches of few slots share the words of a plane.
    const std::scoped_lock lock(mutex_);
    validity_.require(joined.in_range);
    for (std::size_t row = 0; row < rows; ++row)
      store_wire(column, encoding, place.wire, first_row + row, joined.values[row]);
  }

  const io::ContainerReader& file_;
  const Parameters& parameters_;
  std::unique_ptr<ring::Ring> ring_;
  std::unique_ptr<exact::Cipher> cipher_;
  exact::Decryptor secret_;
  Packing packing_;

  std::mutex mutex_;
  Decrypted& result_;
  Verdict validity_;
};

Decrypted decrypt_integers(const io::ContainerReader& key, const io::ContainerReader& file,
                           const Options& options) {
  // Noise that has wrapped round can look small, so the bound comes first and the measurement second.
  const double predicted = predicted_budget_bits(file);
  Decrypted result{blank_table(specs_of(file.header().columns), file.header().rows()),
                   std::numeric_limits<double>::infinity()};
  if (predicted < exact::kMinBudgetBits)
    result.doubt = doubt_about(file, fmt::format("its noise may be {:.0f} bits too large to decrypt",
                                                 exact::kMinBudgetBits - predicted));
  refuse_doubt(result.doubt, options);

  TableDecryptor decryptor(key, file, *options.backend, result);
  for_each_chunk(decryptor.groups(), options.progress,
                 [&decryptor](std::uint64_t group) { decryptor.decrypt_group(group); });

  // The exit status shows this verdict, and only a refusal prints the measurement.
  if (!result.doubt && declassify(result.measured_budget_bits < predicted))
    result.doubt = doubt_about(
        file,
        fmt::format("its noise breaks its bound: expected a budget of {:.1f} bits or more, measured {:.1f}",
                    predicted, declassify(result.measured_budget_bits)));
  if (!result.doubt && !decryptor.all_valid())
    result.doubt = doubt_about(file, "it decrypts to values that its columns cannot hold");
  return result;
}

}  // namespace

Error doubt_about(const io::ContainerReader& file, const std::string& problem) {
  return {ExitCode::wrong_result, file.name() + ": " + problem,
          "compute it again, on parameters made for all its circuits"};
}

void store_wire(Column& column, const Encoding& encoding, std::size_t wire, std::size_t row,
                DoubleWord value) {
  // An indicator that is set stands for the position of its word.
  if (encoding.form == Form::indicators)
    return store_bits(column, row, 0, column.planes.size(), (wire + 1) * value);
  const std::size_t width = column.planes.size() / encoding.wires(column.spec.type);
  store_bits(column, row, wire * width, width, value);
}

Decrypted decrypt_table(const io::ContainerReader& key, const io::ContainerReader& file,
                        const Options& options) {
  require_kind(file, {io::FileKind::table}, "decryption");
  require_usable(file, key, options);
  const Parameters& parameters = key.header().parameters;
  const std::optional<Error> lack =
      parameters.is_real() && options.shares(parameters) ? reals::problem_with_flooding(file) : std::nullopt;
  if (lack && !options.unchecked) throw Error(*lack);
  const MemoryFit memory("decrypt", decrypt_memory(file.header()));
  Decrypted result =
      parameters.is_real() ? reals::decrypt_table(key, file, options) : decrypt_integers(key, file, options);
  if (lack) result.doubt = lack;
  refuse_doubt(result.doubt, options);
  return result;
}

}  // namespace hetool::runtime
