#pragma once

#include <functional>

#include "format/container.h"
#include "schemes/exact/noise_model.h"

namespace hetool::runtime {

/// Told the share of the work that is done, from any thread but from one at a time.
using Progress = std::function<void(double)>;

struct Options {
  const kernels::Backend* backend = &kernels::default_backend();
  /// Go on although the result may be wrong.
  bool unchecked = false;
  /// For `eval` on reals: the bits that its results need, in place of those of the parameters.
  std::optional<int> precision;
  /// Whether others may see the result, in place of what the parameters say. Then `eval` leaves nothing in
  /// unused slots, and `decrypt` gives reals noise that hides their own.
  std::optional<bool> sharing;
  /// For `merge`: tables may come from the same rows.
  bool allow_repeats = false;
  /// For `eval`: only its index and its count matter.
  std::optional<io::Shard> shard;
  /// For `eval`: go on from where an earlier run stopped.
  bool resume = false;
  Progress progress = [](double /*share*/) {};

  [[nodiscard]] bool shares(const Parameters& parameters) const {
    return sharing.value_or(!parameters.spec().no_sharing);
  }
};

/// Refuses a file that is none of `kinds`. `role` says where it was given, as in "decrypt --key".
void require_kind(const io::ContainerReader& file, const std::vector<io::FileKind>& kinds,
                  std::string_view role);

/// Refuses a table that was not made with this key's set, or that is marked as unchecked unless `options` say
/// so.
void require_usable(const io::ContainerReader& table, const io::ContainerReader& key, const Options& options);

/// Refuses a table whose rightness shows only when it is decrypted, as an input of anything else.
void require_unguarded(const io::ContainerReader& table);

/// Refuses what would give a wrong result, or under --unchecked warns.
void doubt(const std::string& problem, const std::string& hint, const Options& options);

/// The header of a result, without its columns. `summary_rows` is 0 if it has the rows of the inputs.
[[nodiscard]] io::Header result_header(const io::Header& key, std::size_t summary_rows,
                                       const io::RowLayout& rows, bool rows_skipped);

/// Why the key's parameters are weak, or nothing.
[[nodiscard]] std::optional<std::string> weakness_of(const io::ContainerReader& key);

/// Between the container's opaque fields and what the schemes for integers make of them.
[[nodiscard]] exact::Estimate read_estimate(const io::ContainerReader& table, std::size_t column);
[[nodiscard]] io::StoredColumn describe_column(const ColumnSpec& spec, const Encoding& encoding,
                                               const exact::Estimate& estimate, const Parameters& parameters);

/// Of a column that is encrypted here, in any scheme.
[[nodiscard]] io::StoredColumn describe_fresh_column(const ColumnSpec& spec, const Encoding& encoding,
                                                     bool from_secret_key, const Parameters& parameters);

/// The least that any column's bound leaves.
[[nodiscard]] double predicted_budget_bits(const io::ContainerReader& table);

/// Runs `body` for each index in parallel, reporting progress.
void for_each_chunk(std::uint64_t count, const Progress& progress,
                    const std::function<void(std::uint64_t)>& body);

}  // namespace hetool::runtime
