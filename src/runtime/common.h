#pragma once

#include <functional>

#include "io/container.h"
#include "schemes/bfv/noise_model.h"

namespace hetool::runtime {

/// Told the share of the work that is done, from any thread but from one at a time.
using Progress = std::function<void(double)>;

struct Options {
  const kernels::Backend* backend = &kernels::default_backend();
  /// Go on although the result may be wrong.
  bool unchecked = false;
  Progress progress = [](double /*share*/) {};
};

/// Refuses a file that is none of `kinds`. `role` says where it was given, as in "decrypt --key".
void require_kind(const io::ContainerReader& file, const std::vector<io::FileKind>& kinds,
                  std::string_view role);

/// Refuses a table that was not made with this key's set, or that is marked as unchecked unless `options` say
/// so.
void require_usable(const io::ContainerReader& table, const io::ContainerReader& key, const Options& options);

/// Warns if the key's parameters are weak.
void warn_if_weak(const io::ContainerReader& key);

/// Between the container's opaque fields and what FV makes of them.
[[nodiscard]] bfv::Estimate read_estimate(const io::ContainerReader& table, std::size_t column);
[[nodiscard]] io::StoredColumn describe_column(const ColumnSpec& spec, const Encoding& encoding,
                                               const bfv::Estimate& estimate, const Parameters& parameters);

/// The least that any column's bound leaves.
[[nodiscard]] double predicted_budget_bits(const io::ContainerReader& table);

/// Runs `body` for each index in parallel, reporting progress.
void for_each_chunk(std::uint64_t count, const Progress& progress,
                    const std::function<void(std::uint64_t)>& body);

}  // namespace hetool::runtime
