#pragma once

#include <chrono>
#include <map>
#include <optional>

#include "drivers/exact/schedule/schedule.h"
#include "os/journal.h"
#include "runtime/common.h"

namespace hetool::runtime {

/// How many shards have a batch, and so add their noise to a summary.
[[nodiscard]] std::size_t busy_shards(const Options& options, std::size_t batches);

/// Refuses `--shard` for work that has this problem.
void require_splittable(const std::string& circuit, const std::optional<std::string>& problem,
                        const Options& options);

/// The result of an evaluation while it is made: the batches that are this process's to do, and a record of
/// those that are done. The record lies in a partial file beside the output, which kill -9 leaves behind.
class Destination {
 public:
  /// How far the work has come: under which plaintext modulus, in which section, and past how many batches.
  struct Position {
    std::size_t pass = 0;
    std::size_t section = 0;
    std::size_t batches = 0;
  };
  /// By step.
  using Totals = std::map<std::size_t, const rlwe::Ciphertext*>;

  /// `header` is that of the whole result, and `batches` those of the inputs.
  Destination(io::OutputFile& output, io::Header header, std::size_t batches, bool is_summary,
              const std::vector<plan::Section>& sections, const Options& options);

  [[nodiscard]] const io::Header& header() const { return header_; }
  [[nodiscard]] const io::BatchRange& batches() const { return batches_; }
  /// Otherwise the shard is empty, or an earlier run has finished.
  [[nodiscard]] bool has_work() const { return writer_.has_value() && batches_.size() > 0; }
  /// Whether this run will not read all of its batches.
  [[nodiscard]] bool skips_work() const { return !has_work() || start_.batches > 0; }
  /// Of a summary: whether it is another shard's to add what is constant.
  [[nodiscard]] bool lacks_constants() const { return header_.shard.adds_up && header_.shard.index > 0; }

  /// `batch` counts from the start of the whole result. Threads may share it.
  void store(std::size_t batch, std::size_t column, std::size_t wire, std::size_t pass,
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
    const io::Journal* journal;
    std::size_t first_word;
  };

  /// Each section that runs for every batch has its own, after that of the one before.
  [[nodiscard]] io::Journal& journal_of(std::size_t section);
  [[nodiscard]] Position read_records(const std::vector<plan::Section>& sections);
  void restore(const std::vector<plan::Section>& sections);
  void write_record(const Position& position, const Totals& totals);

  io::Header header_;
  io::BatchRange batches_;
  bool resumes_;
  std::optional<io::ContainerWriter> writer_;
  /// Null if nothing is recorded.
  const io::Descriptor* partial_ = nullptr;
  Digest subject_{};
  std::map<std::size_t, io::Journal> journals_;

  Position start_;
  /// By step.
  std::map<std::size_t, SavedTotal> saved_totals_;
  Clock::time_point next_record_;
};

}  // namespace hetool::runtime
