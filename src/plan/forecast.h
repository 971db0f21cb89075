#pragma once

#include "plan/schedule.h"

namespace hetool::plan {

/// In transforms: reading or writing a limb, and making the tables of a prime.
constexpr double kFileLimbCost = 2.5;
constexpr double kTablesCost = 3;
constexpr std::size_t kProgramBytes = std::size_t{13} << 20;

/// The work of an evaluation.
struct Forecast {
  /// In transforms of one limb: for each step, once and under one plaintext modulus; and for all the work.
  std::vector<double> step_costs;
  double arithmetic = 0;
  /// Read or written, with their checksums: of the tables, and of the evaluation key.
  std::size_t file_limbs = 0;
  /// Whether prepared keys are few enough to be kept from one batch to the next.
  bool keeps_keys = false;
  /// Those that the ring needs its tables for.
  std::size_t primes = 0;
  /// At the peak, in limbs and in all. Each thread after the first adds a few products' worth.
  std::size_t peak_limbs = 0;
  std::size_t memory_bytes = 0;

  /// All of it in one figure, with weights that are the same on every machine.
  [[nodiscard]] double cost(std::size_t dimension) const;
};

/// What one step takes.
struct Usage {
  double cost = 0;
  /// Limbs of the result, and those needed only while the step runs.
  std::size_t limbs = 0;
  std::size_t scratch_limbs = 0;
  std::size_t file_limbs = 0;
};

struct Repeats {
  std::size_t batches = 1;
  /// How often the whole schedule runs.
  std::size_t passes = 1;
  /// Held throughout.
  std::size_t resident_limbs = 0;
  std::size_t dimension = 0;
};

/// Adds up the steps of a schedule, in any scheme.
template <typename AnyStep>
void tally(Forecast& result, const std::vector<AnyStep>& steps, const std::vector<Section>& sections,
           const std::vector<Usage>& usages, const Repeats& repeats) {
  std::vector<std::size_t> readers = count_readers(steps);
  // The tables of a prime take at most about a limb.
  std::size_t live_limbs = repeats.resident_limbs + result.primes;
  for (const Section& section : sections)
    for (std::size_t step = section.first; step < section.last; ++step) {
      const Usage& usage = usages[step];
      const bool is_kept = result.keeps_keys && section.each_batch && steps[step].prepares_key();
      const std::size_t runs = repeats.passes * (section.each_batch && !is_kept ? repeats.batches : 1);
      result.step_costs.push_back(usage.cost + kFileLimbCost * static_cast<double>(usage.file_limbs));
      result.arithmetic += static_cast<double>(runs) * usage.cost;
      result.file_limbs += runs * usage.file_limbs;
      live_limbs += usage.limbs;
      result.peak_limbs = std::max(result.peak_limbs, live_limbs + usage.scratch_limbs);
      if (is_kept) ++readers[step];
      for (const std::size_t input : steps[step].inputs)
        if (--readers[input] == 0) live_limbs -= usages[input].limbs;
    }
  result.memory_bytes = kProgramBytes + result.peak_limbs * repeats.dimension * sizeof(Word);
}

[[nodiscard]] Forecast forecast(const Schedule& schedule, const exact::Setting& setting,
                                std::size_t batches = 1);

/// No forecast for the circuit on a ring of this dimension has less cost for one batch.
[[nodiscard]] double least_cost(const Circuit& circuit, std::size_t dimension);

}  // namespace hetool::plan
