#include "runtime/real/decrypt.h"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <numbers>

#include "plan/real/precision.h"
#include "ring/catalogue.h"
#include "rlwe/encryption.h"
#include "runtime/real/guards.h"
#include "runtime/real/stored.h"
#include "runtime/real/values.h"

namespace hetool::runtime::reals {
namespace {

using plan::reals::wire_error;

/// A column whose largest value has fewer digits than this number has is too coarse to be of much use.
constexpr int kLeastSignificant = 100;

/// Standard normal, by the method of Box and Muller (1958). With 64 bits it stays within kFloodReach.
long double draw_normal() {
  std::array<Word, 2> words{};
  fill_secret_random(words);
  const long double radius = std::sqrt(-2 * std::log((static_cast<long double>(words[0]) + 1) * 0x1p-64L));
  const long double normal = radius * std::cos(std::numbers::pi_v<long double> * 0x1p-63L * words[1]);
  wipe_bytes(words.data(), sizeof words);
  return normal;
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
        flood_(options.for_sharing ? parameters_.shape().dimension : 0),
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
      const SecretVector<Real> values = decode(batch, column, wire);
      const std::scoped_lock lock(mutex_);
      for (std::size_t row = 0; row < rows; ++row)
        store_wire(table_.columns[column], stored.encoding, wire, first_row + row,
                   low_bits(values[row].rounded()));
    }
  }

  [[nodiscard]] Decrypted finish() && {
    Decrypted result{.measured_budget_bits = -std::log2(largest_imaginary_)};
    std::vector<Guard> guards;
    for (const io::StoredColumn& column : file_.header().columns) {
      const std::size_t index = guards.size();
      guards.push_back({column.guard, column.guard != 0 ? plan::reals::stated_error(error_of(index)) : 0});
      if (column.guard == 0 && column.spec.type.is_real() && is_coarse_[index])
        result.coarse.push_back(column.spec.name);
    }
    if (const std::optional<Error> failure = remove_guards(table_, guards))
      result.doubt = Error(failure->code(), file_.name() + ": " + failure->what(), failure->hint());
    else if (!within_bounds_)
      result.doubt = doubt_about(file_, "its error breaks its bound");
    result.table = std::move(table_);
    return result;
  }

 private:
  [[nodiscard]] Interval range_of(std::size_t column, std::size_t wire) const {
    const io::StoredColumn& stored = file_.header().columns[column];
    return Interval::of_wire(stored.spec.type, stored.encoding, wire);
  }

  [[nodiscard]] double error_of(std::size_t column) const {
    return wire_error(estimates_[column][0].deviation, range_of(column, 0), flood_);
  }

  /// Exact values have no imaginary part, so those of all slots are a sample of the noise.
  SecretVector<Real> decode(std::size_t batch, std::size_t column, std::size_t wire) {
    const plan::reals::Estimate& estimate = estimates_[column][wire];
    const Secret<rns::Poly> phase =
        secret_.phase(file_.read_ciphertext(file_.layout().position(batch, column, wire, 0)));
    const ckks::Embedding::Line slots = encoder_.decode(*phase, estimate.scale.to_fraction());
    double imaginary = 0;
    double real = 0;
    for (const ckks::Complex& slot : slots) {
      imaginary = std::max(imaginary, std::abs(ckks::to_double(slot.imaginary)));
      real = std::max(real, std::abs(ckks::to_double(slot.real)));
    }
    const Interval range = range_of(column, wire);
    const Normaliser normaliser(range);
    SecretVector<Real> values(file_.header().row_layout.batch(batch).rows);
    for (std::size_t row = 0; row < values.size(); ++row) values[row] = normaliser.from_slot(slots[row].real);

    const double bound = wire_error(estimate.deviation, {-1, 1}, 0);
    const bool is_integer = wire == 1 || !table_.columns[column].spec.type.is_real();
    const std::scoped_lock lock(mutex_);
    largest_imaginary_ = std::max(largest_imaginary_, imaginary);
    within_bounds_ = within_bounds_ && imaginary <= bound && real <= (1 + bound) * (1 + 0x1p-50) &&
                     (!is_integer || wire_error(estimate.deviation, range, 0) <= plan::reals::kIntegerError);
    return values;
  }

  void decrypt_real(std::size_t batch, std::size_t column) {
    const Interval range = Interval::of(table_.columns[column].spec.type);
    const SecretVector<Real> values = decode(batch, column, 0);
    const bool is_divided = estimates_[column].size() == 2;
    const SecretVector<Real> denominators = is_divided ? decode(batch, column, 1) : SecretVector<Real>();
    const double error = error_of(column);
    const int place = plan::reals::last_place(error);
    const double flood = plan::reals::flood_deviation(estimates_[column][0].deviation, flood_) *
                         range_of(column, 0).radius().to_double();

    SecretVector<Decimal> cells(values.size(), Decimal::missing());
    for (std::size_t row = 0; row < values.size(); ++row) {
      Real value = flood_ == 0 ? values[row] : values[row] + Real(flood) * draw_normal();
      int own_place = place;
      if (is_divided) {
        const Real denominator(denominators[row].rounded());
        if (denominator <= 0) continue;
        value = value / denominator;
        own_place = plan::reals::last_place(error / denominator.to_double());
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
  std::size_t flood_;
  std::vector<ColumnEstimate> estimates_;

  std::mutex mutex_;
  Table table_;
  std::vector<bool> is_coarse_;
  double largest_imaginary_ = 0x1p-122;
  bool within_bounds_ = true;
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
