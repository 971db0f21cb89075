#include "drivers/ckks/run/decrypt.h"

#include <algorithm>
#include <cmath>
#include <mutex>

#include "base/constant_time.h"
#include "drivers/ckks/run/stored.h"
#include "drivers/ckks/run/values.h"
#include "drivers/ckks/schedule/precision.h"
#include "ring/catalogue.h"
#include "rlwe/encryption.h"
#include "runtime/guards.h"
#include "schemes/ckks/flooding.h"

namespace hetool::runtime::reals {
namespace {

using plan::reals::wire_error;

/// A column whose largest value has fewer digits than this number has is too coarse to be of much use.
constexpr int kLeastSignificant = 100;

/// Of the real or the imaginary parts, to within two of their last places and with no branch.
double largest_size(const ckks::Embedding::Line& slots, ckks::Fixed ckks::Complex::*part) {
  ckks::Fixed largest = 0;
  for (const ckks::Complex& slot : slots) {
    const ckks::Fixed size = slot.*part ^ ckks::sign_mask(slot.*part);
    largest ^= (largest ^ size) & ckks::sign_mask(largest - size);
  }
  // Converting anything but a signed word would branch.
  const auto high = static_cast<std::int64_t>(largest >> 64);
  const auto low = static_cast<std::int64_t>(static_cast<Word>(largest) >> 1);
  return (0x1p64 * static_cast<double>(high) + 2 * static_cast<double>(low)) * ckks::to_double(1);
}

/// Fills a table from its chunks. Threads may share it.
class TableDecryptor {
 public:
  TableDecryptor(const io::ContainerReader& key, const io::ContainerReader& file, const Options& options)
      : file_(file),
        parameters_(key.header().parameters),
        ring_(ring::make_ring(parameters_.shape(), parameters_.backend(*options.backend))),
        secret_(*ring_, key.read_secret(), parameters_.chain(), parameters_.spec().sigma),
        encoder_(ring_->arithmetic()),
        opened_(options.shares(parameters_) ? file.header().row_layout.most_rows_in_batch() : 0),
        table_(blank_table(specs_of(file.header().columns), file.header().rows())),
        is_coarse_(table_.columns.size(), true) {
    for (std::size_t column = 0; column < table_.columns.size(); ++column)
      estimates_.push_back(read_estimates(file, column));
  }

  void decrypt(std::size_t batch, std::size_t column) {
    const io::StoredColumn& stored = file_.header().columns[column];
    if (stored.spec.type.is_real()) return decrypt_real(batch, column);
    const auto [first_row, rows] = file_.header().row_layout.batch(batch);
    for (std::size_t wire = 0; wire < estimates_[column].size(); ++wire) {
      const SecretVector<DoubleWord> values = decode_integers(batch, column, wire);
      const std::scoped_lock lock(mutex_);
      for (std::size_t row = 0; row < rows; ++row)
        store_wire(table_.columns[column], stored.encoding, wire, first_row + row, values[row]);
    }
  }

  [[nodiscard]] Decrypted finish() && {
    Decrypted result{.measured_budget_bits = -branchless::log2(largest_imaginary_)};
    std::vector<Guard> guards;
    for (const io::StoredColumn& column : file_.header().columns) {
      const std::size_t index = guards.size();
      guards.push_back(
          {column.guard, column.guard != 0 ? plan::reals::stated_error(error_of(index), precision()) : 0});
      if (column.guard == 0 && column.spec.type.is_real() && is_coarse_[index])
        result.coarse.push_back(column.spec.name);
    }
    if (const std::optional<Error> failure = remove_guards(table_, guards))
      result.doubt = Error(failure->code(), file_.name() + ": " + failure->what(), failure->hint());
    else if (!within_bounds_.reveal())
      result.doubt = doubt_about(file_, "its error breaks its bound");
    result.table = std::move(table_);
    return result;
  }

 private:
  [[nodiscard]] Interval range_of(std::size_t column, std::size_t wire) const {
    const io::StoredColumn& stored = file_.header().columns[column];
    return Interval::of_wire(stored.spec.type, stored.encoding, wire);
  }

  [[nodiscard]] const Precision& precision() const { return parameters_.spec().reals.value().precision; }

  [[nodiscard]] double error_of(std::size_t column) const {
    return plan::reals::real_error(estimates_[column][0].deviation, range_of(column, 0), opened_);
  }

  /// Exact values have no imaginary part, so those of all slots are a sample of the noise.
  ckks::Values decode(std::size_t batch, std::size_t column, std::size_t wire) {
    const plan::reals::Estimate& estimate = estimates_[column][wire];
    const Secret<rns::Poly> phase =
        secret_.phase(file_.read_ciphertext(file_.layout().position(batch, column, wire, 0)));
    const ckks::Embedding::Line slots = encoder_.decode(*phase, estimate.scale.to_fraction());
    const double imaginary = largest_size(slots, &ckks::Complex::imaginary);
    const double real = largest_size(slots, &ckks::Complex::real);
    ckks::Values values(file_.header().row_layout.batch(batch).rows);
    for (std::size_t row = 0; row < values.size(); ++row) values[row] = slots[row].real;

    const double bound = wire_error(estimate.deviation, {-1, 1});
    const std::scoped_lock lock(mutex_);
    largest_imaginary_ = branchless::max(largest_imaginary_, imaginary);
    within_bounds_.require(imaginary <= bound);
    within_bounds_.require(real <= (1 + bound) * (1 + 0x1p-50));
    return values;
  }

  SecretVector<DoubleWord> decode_integers(std::size_t batch, std::size_t column, std::size_t wire) {
    const Interval range = range_of(column, wire);
    const ckks::Values slots = decode(batch, column, wire);
    {
      const std::scoped_lock lock(mutex_);
      within_bounds_.require(wire_error(estimates_[column][wire].deviation, range) <=
                             plan::reals::kIntegerError);
    }
    return Normaliser(range).nearest_integers(slots);
  }

  void decrypt_real(std::size_t batch, std::size_t column) {
    const Interval range = Interval::of(table_.columns[column].spec.type);
    ckks::Values slots = decode(batch, column, 0);
    const int shift =
        opened_ == 0
            ? 0
            : ckks::flood(slots, plan::reals::flood_deviation(estimates_[column][0].deviation, opened_));
    const bool is_divided = estimates_[column].size() == 2;
    const SecretVector<DoubleWord> denominators =
        is_divided ? decode_integers(batch, column, 1) : SecretVector<DoubleWord>();
    const double error = error_of(column);
    const int place = plan::reals::last_place(error, precision());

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
        own_place = plan::reals::last_place(error / denominator.to_double(), precision());
      }
      cells[row] = Decimal::of(std::clamp(value, range.lowest, range.highest), own_place);
    }
    const std::size_t first_row = file_.header().row_layout.batch(batch).first_row;
    const std::scoped_lock lock(mutex_);
    for (std::size_t row = 0; row < cells.size(); ++row) {
      store_bits(table_.columns[column], first_row + row, 0, table_.columns[column].planes.size(),
                 cells[row].pack());
      if (cells[row].digits >= kLeastSignificant || cells[row].digits <= -kLeastSignificant)
        is_coarse_[column] = false;
    }
  }

  const io::ContainerReader& file_;
  const Parameters& parameters_;
  std::unique_ptr<ring::Ring> ring_;
  rlwe::SecretKey secret_;
  ckks::Encoder encoder_;
  /// The values of a ciphertext that the flooding is sized for; 0 without it.
  std::size_t opened_;
  std::vector<ColumnEstimate> estimates_;

  std::mutex mutex_;
  Table table_;
  std::vector<bool> is_coarse_;
  double largest_imaginary_ = 0x1p-122;
  Verdict within_bounds_;
};

}  // namespace

Decrypted decrypt_table(const io::ContainerReader& key, const io::ContainerReader& file,
                        const Options& options) {
  TableDecryptor decryptor(key, file, options);
  const std::size_t columns = file.header().columns.size();
  for_each_chunk(file.header().batches() * columns, options.progress,
                 [&](std::uint64_t index) { decryptor.decrypt(index / columns, index % columns); });
  return std::move(decryptor).finish();
}

}  // namespace hetool::runtime::reals
