#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "engine/options.h"
#include "format/container.h"
#include "os/journal.h"
#include "schedule/steps.h"

namespace hetool::engine {

/// The result of an evaluation while it is made: the batches that are this process's to do, and a record of
/// those that are done. The record lies in a partial file beside the output, which kill -9 leaves behind.
class Destination {
 public:
  /// How far the work has come: under which plaintext modulus, in which section, and past how many batches.
  struct Position {
    std::size_t plain_prime = 0;
    std::size_t section = 0;
    std::size_t batches = 0;
  };
  /// By step.
  using Totals = std::map<std::size_t, const rlwe::Ciphertext*>;

  /// `header` is that of the whole result, and `batches` those of the inputs.
  Destination(os::OutputFile& output, format::Header header, std::size_t batches, bool is_summary,
              const std::vector<schedule::Section>& sections, const Options& options);

  [[nodiscard]] const format::Header& header() const { return header_; }
  [[nodiscard]] const format::BatchRange& batches() const { return batches_; }
  /// Otherwise the shard is empty, or an earlier run has finished.
  [[nodiscard]] bool has_work() const { return writer_.has_value() && batches_.size() > 0; }
  /// Whether this run will not read all of its batches.
  [[nodiscard]] bool skips_work() const { return !has_work() || start_.batches > 0; }
  /// Whether it is another shard's to add what is constant to a summary.
  [[nodiscard]] bool lacks_constants() const { return header_.shard.adds_up && header_.shard.index > 0; }

  /// It gives what is stored in place of a ciphertext of this column and wire, if anything.
  using Concealer =
      std::function<std::optional<rlwe::Ciphertext>(std::size_t, std::size_t, const rlwe::Ciphertext&)>;
  void conceal_by(Concealer concealer) { concealer_ = std::move(concealer); }

  /// `batch` counts from the start of the whole result. Threads may share it.
  void store(std::size_t batch, std::size_t column, std::size_t wire, std::size_t plain_prime,
             const rlwe::Ciphertext& ciphertext) const;

  /// Where an earlier run stopped, and the running sum that it had for a step up to there.
  [[nodiscard]] const Position& start() const { return start_; }
  [[nodiscard]] rlwe::Ciphertext saved_total(std::size_t step) const;
  /// After a batch, with the running sums of its section.
  void record(const Position& position, const Totals& totals);

 private:
  using Clock = std::chrono::steady_clock;

  /// Where a running sum lies in the record of its section.
  struct SavedTotal {
    const os::Journal* journal;
    std::size_t first_word;
  };

  /// Each section that runs for every batch has its own, after that of the one before.
  [[nodiscard]] os::Journal& journal_of(std::size_t section);
  [[nodiscard]] Position read_records(const std::vector<schedule::Section>& sections);
  void restore(const std::vector<schedule::Section>& sections);
  void write_record(const Position& position, const Totals& totals);

  format::Header header_;
  format::BatchRange batches_;
  bool resumes_;
  Concealer concealer_;
  std::optional<format::ContainerWriter> writer_;
  /// Null if nothing is recorded.
  const os::Descriptor* partial_ = nullptr;
  Digest subject_{};
  std::map<std::size_t, os::Journal> journals_;

  Position start_;
  /// By step.
  std::map<std::size_t, SavedTotal> saved_totals_;
  Clock::time_point next_record_;
};

}  // namespace hetool::engine
