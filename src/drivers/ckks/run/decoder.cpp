#include "drivers/ckks/run/decoder.h"

#include <algorithm>
#include <mutex>

#include "base/constant_time.h"
#include "drivers/ckks/run/values.h"
#include "drivers/ckks/schedule/precision.h"
#include "rlwe/encryption.h"
#include "schemes/ckks/evaluator.h"
#include "schemes/ckks/flooding.h"
#include "schemes/ckks/parameters.h"

namespace hetool::ckks {
namespace {

/// A column whose largest value has fewer digits than this number has is too coarse to be of much use.
constexpr int kLeastSignificant = 100;

/// The largest of the real or the imaginary parts, to within two of their last places and with no branch.
double largest_size(const Embedding::Line& slots, Fixed Complex::*part) {
  Fixed largest = 0;
  for (const Complex& slot : slots) {
    const Fixed size = slot.*part ^ sign_mask(slot.*part);
    largest ^= (largest ^ size) & sign_mask(largest - size);
  }
  // Converting anything but a signed word would branch.
  const auto high = static_cast<std::int64_t>(largest >> 64);
  const auto low = static_cast<std::int64_t>(static_cast<Word>(largest) >> 1);
  return (0x1p64 * static_cast<double>(high) + 2 * static_cast<double>(low)) * to_double(1);
}

class TableDecoder final : public drivers::Decoder {
 public:
  TableDecoder(const ring::Ring& ring, const rns::SmallPoly& secret, const format::ContainerReader& file,
               bool shares)
      : file_(file),
        parameters_(file.header().parameters),
        secret_(ring, secret, parameters_.chain(), parameters_.crypto().sigma),
        encoder_(ring.arithmetic()),
        opened_(shares ? file.header().row_layout.most_rows_in_batch() : 0),
        is_coarse_(file.header().columns.size(), true) {
    for (const StoredColumn& column : file.header().columns)
      estimates_.push_back(estimate_of(context_of(parameters_), column).value());
  }

  [[nodiscard]] SecretVector<DoubleWord> decode(std::size_t batch, std::size_t column,
                                                std::size_t wire) override {
    if (file_.header().columns[column].encoding.form == Form::cells) return decode_cells(column);
    return file_.header().columns[column].spec.type.is_real() ? decode_reals(batch, column)
                                                              : decode_integers(batch, column, wire);
  }

  [[nodiscard]] Findings finish() override {
    Findings findings{.measured_budget_bits = -branchless::log2(largest_imaginary_),
                      .cell_errors = cell_errors_};
    for (std::size_t index = 0; index < is_coarse_.size(); ++index)
      if (const StoredColumn& column = file_.header().columns[index];
          column.guard == 0 && column.spec.type.is_real() && is_coarse_[index])
        findings.coarse.push_back(column.spec.name);
    if (!within_bounds_.reveal()) findings.problem = "its error breaks its bound";
    return findings;
  }

 private:
  [[nodiscard]] Interval range_of(std::size_t column, std::size_t wire) const {
    const StoredColumn& stored = file_.header().columns[column];
    return Interval::of_wire(stored.spec.type, stored.encoding, wire);
  }

  /// Of what `decode_slots` gives.
  [[nodiscard]] Deviation deviation_of(std::size_t column, std::size_t wire) const {
    const Deviation& own = estimates_[column][wire].deviation;
    return has_one_value(file_.header(), file_.header().columns[column])
               ? in_mean_of_slots(context_of(parameters_), own)
               : own;
  }

  /// Exact values have no imaginary part, so those of all slots are a sample of the noise.
  Values decode_slots(std::size_t batch, std::size_t column, std::size_t wire) {
    const Estimate& estimate = estimates_[column][wire];
    const Secret<rns::Poly> phase =
        secret_.phase(file_.read_ciphertext(file_.layout().position(batch, column, wire, 0)));
    const Embedding::Line slots = encoder_.decode(*phase, estimate.scale.to_fraction());
    const double imaginary = largest_size(slots, &Complex::imaginary);
    const double real = largest_size(slots, &Complex::real);
    Values values(file_.header().row_layout.batch(batch).rows);
    for (std::size_t row = 0; row < values.size(); ++row) values[row] = slots[row].real;

    if (has_one_value(file_.header(), file_.header().columns[column]))
      values[0] = Unscaler(estimate.scale.to_fraction())(encoder_.coefficients(*phase)[0]);

    const double bound = wire_error(estimate.deviation, {-1, 1});
    const std::scoped_lock lock(mutex_);
    largest_imaginary_ = branchless::max(largest_imaginary_, imaginary);
    within_bounds_.require(imaginary <= bound);
    within_bounds_.require(real <= (1 + bound) * (1 + 0x1p-50));
    return values;
  }

  SecretVector<DoubleWord> decode_integers(std::size_t batch, std::size_t column, std::size_t wire) {
    const Interval range = range_of(column, wire);
    const Values slots = decode_slots(batch, column, wire);
    {
      const std::scoped_lock lock(mutex_);
      within_bounds_.require(wire_error(deviation_of(column, wire), range) <= kIntegerError);
    }
    return Normaliser(range).nearest_integers(slots);
  }

  SecretVector<DoubleWord> decode_reals(std::size_t batch, std::size_t column) {
    const Interval range = Interval::of(file_.header().columns[column].spec.type);
    Values slots = decode_slots(batch, column, 0);
    const int shift =
        opened_ == 0 ? 0 : flood(slots, flood_deviation(estimates_[column][0].deviation, opened_));
    const bool is_divided = estimates_[column].size() == 2;
    const SecretVector<DoubleWord> denominators =
        is_divided ? decode_integers(batch, column, 1) : SecretVector<DoubleWord>();
    const double error = real_error(deviation_of(column, 0), range_of(column, 0), opened_);
    const Precision& precision = parameters_.purpose().precision;
    const int place = last_place(error, precision);

    // MPFR makes decimals of these, and it branches on them. So any flooding has come first.
    exempt_from_check(slots);
    exempt_from_check(denominators);
    const Normaliser normaliser(range_of(column, 0));
    SecretVector<Decimal> cells(slots.size(), Decimal::missing());
    for (std::size_t row = 0; row < slots.size(); ++row) {
      Real value = normaliser.from_slot(slots[row], shift);
      int own_place = place;
      if (is_divided) {
        const Real denominator = Real::scaled(static_cast<SignedDoubleWord>(denominators[row]));
        if (denominator <= 0) continue;
        value = value / denominator;
        own_place = last_place(error / denominator.to_double(), precision);
      }
      cells[row] = Decimal::of(std::clamp(value, range.lowest, range.highest), own_place);
    }
    SecretVector<DoubleWord> packed;
    packed.reserve(cells.size());
    const std::scoped_lock lock(mutex_);
    for (const Decimal& cell : cells) {
      packed.push_back(cell.pack());
      if (cell.digits >= kLeastSignificant || cell.digits <= -kLeastSignificant) is_coarse_[column] = false;
    }
    return packed;
  }

  /// The coefficients that hold no cell are a sample of the noise of packing.
  SecretVector<DoubleWord> decode_cells(std::size_t column) {
    const ColumnEstimate& cells = estimates_[column];
    const Secret<rns::Poly> phase =
        secret_.phase(file_.read_ciphertext(file_.layout().position(0, column, 0, 0)));
    SecretVector<Fixed> coefficients = encoder_.coefficients(*phase);
    const Interval range{-1, 1};
    const std::scoped_lock lock(mutex_);
    SecretVector<DoubleWord> packed;
    for (const Estimate& cell : cells) {
      Values value{Unscaler(cell.scale.to_fraction())(
          std::exchange(coefficients[cell_position(packed.size(), coefficients.size())], 0))};
      within_bounds_.require(largest_size({{value[0]}}, &Complex::real) <=
                             (1 + wire_error(cell.deviation, range)) * (1 + 0x1p-50));
      const int shift = opened_ == 0 ? 0 : flood(value, flood_deviation(cell.deviation, opened_));
      exempt_from_check(value);
      packed.push_back(
          Decimal::of(Normaliser(range).from_slot(value[0], shift), 1 - Decimal::kMaxDigits).pack());
      cell_errors_.push_back(real_error(cell.deviation, range, opened_));
    }
    const Unscaler unscaled(cells[0].scale.to_fraction());
    Embedding::Line rest;
    for (const Fixed coefficient : coefficients) rest.push_back({unscaled(coefficient)});
    const double noise = largest_size(rest, &Complex::real);
    largest_imaginary_ = branchless::max(largest_imaginary_, noise);
    within_bounds_.require(noise <= wire_error(cells[0].deviation, range));
    is_coarse_[column] = false;
    return packed;
  }

  const format::ContainerReader& file_;
  const Parameters& parameters_;
  rlwe::SecretKey secret_;
  Encoder encoder_;
  /// The values of a ciphertext that the flooding is sized for; 0 without it.
  std::size_t opened_;
  std::vector<ColumnEstimate> estimates_;

  std::mutex mutex_;
  std::vector<bool> is_coarse_;
  std::vector<double> cell_errors_;
  double largest_imaginary_ = 0x1p-122;
  Verdict within_bounds_;
};

}  // namespace

std::unique_ptr<drivers::Decoder> make_decoder(const ring::Ring& ring, const rns::SmallPoly& secret,
                                               const format::ContainerReader& table, bool shares) {
  return std::make_unique<TableDecoder>(ring, secret, table, shares);
}

}  // namespace hetool::ckks
