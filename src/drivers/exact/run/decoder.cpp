#include "drivers/exact/run/decoder.h"

#include <fmt/format.h>

#include <limits>
#include <mutex>

#include "base/constant_time.h"
#include "drivers/exact/run/packing.h"
#include "schemes/exact/decryption.h"
#include "schemes/exact/parameters.h"
#include "schemes/exact/variants.h"

namespace hetool::exact {
namespace {

class TableDecoder final : public drivers::Decoder {
 public:
  TableDecoder(const ring::Ring& ring, const rns::SmallPoly& secret, const format::ContainerReader& file,
               double predicted_bits)
      : file_(file),
        parameters_(file.header().parameters),
        cipher_(make_cipher(ring, context_of(parameters_))),
        secret_(*cipher_, secret),
        packing_(parameters_, ring.arithmetic().backend()),
        predicted_bits_(predicted_bits) {}

  [[nodiscard]] SecretVector<DoubleWord> decode(std::size_t batch, std::size_t column,
                                                std::size_t wire) override {
    std::vector<ring::Slots::Values> residues;
    for (const Word modulus : parameters_.crypto().plain_moduli) {
      const Decryption decryption = secret_.decrypt(
          modulus, file_.read_ciphertext(file_.layout().position(batch, column, wire, residues.size())));
      ring::Slots::Decoded decoded = packing_.slots(residues.size()).decode(decryption.plaintext);
      residues.push_back(std::move(decoded.values));
      const std::scoped_lock lock(mutex_);
      measured_bits_ = branchless::min(measured_bits_, decryption.budget_bits);
      validity_.require(decoded.valid);
    }
    const StoredColumn& stored = file_.header().columns[column];
    const Encoding& encoding = stored.encoding;
    const Range range = encoding.form != Form::whole ? Range{0, 1}
                        : wire == 0                  ? encoding.range(stored.spec.type)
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
