#include "drivers/exact/run/decoder.h"

#include <fmt/format.h>

#include <limits>
#include <mutex>

#include "base/constant_time.h"
#include "drivers/exact/run/packing.h"
#include "drivers/exact/run/shared_primes.h"
#include "schemes/exact/decryption.h"
#include "schemes/exact/parameters.h"
#include "schemes/exact/variants.h"

namespace hetool::exact {
namespace {

ring::Slots::Decoded cells_in(const rns::SmallPoly& plaintext) {
  ring::Slots::Values cells(plaintext.size());
  for (std::size_t cell = 0; cell < cells.size(); ++cell)
    cells[cell] = static_cast<Word>(plaintext[ring::bit_reversed(cell, cells.size())]);
  return {std::move(cells), true};
}

class TableDecoder final : public drivers::Decoder {
 public:
  TableDecoder(const ring::Ring& ring, const rns::SmallPoly& secret, const format::ContainerReader& file,
               double predicted_bits)
      : ring_(ring),
        file_(file),
        parameters_(file.header().parameters),
        cipher_(make_cipher(ring, context_of(parameters_))),
        secret_(*cipher_, secret),
        packing_(parameters_, ring.arithmetic().backend()),
        predicted_bits_(predicted_bits) {}

  [[nodiscard]] SecretVector<DoubleWord> decode(std::size_t batch, std::size_t column,
                                                std::size_t wire) override {
    std::vector<ring::Slots::Values> residues;
    const StoredColumn& stored = file_.header().columns[column];
    const Encoding& encoding = stored.encoding;
    for (std::size_t prime = 0; prime < file_.header().plain_primes(); ++prime) {
      const Decryption decryption = secret_.decrypt(
          parameters_.crypto().plain_moduli[prime],
          for_prime(file_.read_ciphertext(file_.layout().position(batch, column, wire, prime)),
                    file_.header(), prime, ring_.arithmetic()));
      ring::Slots::Decoded decoded =
          encoding.form == Form::cells
              ? cells_in(decryption.plaintext)
              : packing_.decode(decryption.plaintext, prime, file_.layout().lane(batch, column, wire));
      residues.push_back(std::move(decoded.values));
      const std::scoped_lock lock(mutex_);
      measured_bits_ = branchless::min(measured_bits_, decryption.budget_bits);
      validity_.require(decoded.valid);
    }
    const Range range = encoding.form == Form::bits || encoding.form == Form::indicators ? Range{0, 1}
                        : wire == 0 ? encoding.range(stored.spec.type)
                                    : encoding.denominator;
    Packing::Joined joined = packing_.join(residues, range, file_.header().row_layout.batch(batch).rows);
    const std::scoped_lock lock(mutex_);
    validity_.require(joined.in_range);
    return std::move(joined.values);
  }

  [[nodiscard]] Findings finish() override {
    Findings findings{measured_bits_};
    // The exit status shows this verdict, and only a refusal prints the measurement.
    if (declassify(measured_bits_ < predicted_bits_))
      findings.problem =
          fmt::format("its noise breaks its bound: expected a budget of {:.1f} bits or more, measured {:.1f}",
                      predicted_bits_, declassify(measured_bits_));
    else if (!validity_.reveal())
      findings.problem = "it decrypts to values that its columns cannot hold";
    return findings;
  }

 private:
  const ring::Ring& ring_;
  const format::ContainerReader& file_;
  const Parameters& parameters_;
  std::unique_ptr<Cipher> cipher_;
  Decryptor secret_;
  Packing packing_;
  double predicted_bits_;
  std::mutex mutex_;
  double measured_bits_ = std::numeric_limits<double>::infinity();
  Verdict validity_;
};

}  // namespace

std::unique_ptr<drivers::Decoder> make_decoder(const ring::Ring& ring, const rns::SmallPoly& secret,
                                               const format::ContainerReader& table,
                                               double predicted_budget_bits) {
  return std::make_unique<TableDecoder>(ring, secret, table, predicted_budget_bits);
}

}  // namespace hetool::exact
