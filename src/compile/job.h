#pragma once

#include <map>
#include <optional>
#include <vector>

#include "circuit/ciphers/transcipher.h"
#include "compile/computation.h"
#include "engine/input.h"

/// From a computation and its columns to a plan. `paramgen` and `eval` take the same way.
namespace hetool::compile {

/// What is known only once there are tables.
struct Tables {
  /// For each input, and then for each kept column.
  std::vector<engine::Feed> feeds;
  format::RowLayout rows;
  /// What public columns and uploads have in the slots that hold no row.
  Padding public_padding = Padding::zero;
  /// There are such slots, and they must not show anything in the result.
  bool hides_padding = false;

  [[nodiscard]] std::vector<ClearInput> clear_inputs() const;
};

/// A computation whose columns have been found, before any scheme has had a say. It points to the
/// computation.
struct Job {
  const Computation* computation = nullptr;
  /// A query has its analysis, and a circuit the column of each input port.
  std::optional<language::Analysis> analysis;
  std::vector<language::InputColumn> ports;
  /// Columns that pass through. They count as further inputs.
  std::vector<language::InputColumn> kept;
  /// By input, for those that an earlier job of a chain computes: its place among the `outputs` of all those
  /// jobs.
  std::map<std::size_t, std::size_t> computed;
  /// By input, for those that come under a cipher.
  std::map<std::size_t, transcipher::Placement> uploads;
  transcipher::Stream stream = transcipher::Stream::exact;
  /// Without them, the gates are at least as noisy as any that tables could give.
  std::optional<Tables> tables;

  [[nodiscard]] const std::vector<language::InputColumn>& inputs() const {
    return analysis ? analysis->inputs : ports;
  }
  [[nodiscard]] std::vector<language::InputColumn>& inputs() { return analysis ? analysis->inputs : ports; }
  /// The results as a later job would find them, without guards or kept columns. Their forms are not chosen
  /// yet.
  [[nodiscard]] std::vector<language::InputColumn> outputs() const;
  [[nodiscard]] std::size_t summary_rows() const { return analysis ? analysis->summary_rows : 0; }
  /// Null unless `decrypt` has to finish it.
  [[nodiscard]] const language::Finish* finish() const {
    return analysis && analysis->finish ? &*analysis->finish : nullptr;
  }
  [[nodiscard]] bool has_reals() const { return analysis && analysis->has_reals(); }
};

[[nodiscard]] Job make_job(const Computation& computation, const language::Catalog& catalog);

}  // namespace hetool::compile
