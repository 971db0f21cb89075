#include "bench/cipher.h"

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <functional>

#include "base/random.h"
#include "bench/transform_meter.h"
#include "drivers/registry.h"
#include "os/key_folder.h"
#include "params/rings.h"
#include "runtime/clear_evaluation.h"
#include "runtime/decrypt.h"
#include "runtime/encrypt.h"
#include "runtime/evaluate.h"
#include "runtime/keygen.h"
#include "temporary_folder.h"

namespace hetool::bench {
namespace {

constexpr const char* kTableName = "table.ct";

Table draw_table(const ColumnSpec& spec, std::size_t rows) {
  Table table = blank_table({spec}, rows);
  SeedExpander random(public_seed(), 0);
  std::vector<Word> words(plane_words(rows));
  for (BitPlane& plane : table.columns[0].planes) {
    random.fill(words);
    store_rows(plane, rows, 0, words);
  }
  return table;
}

class Job {
 public:
  Job(const Circuit& cipher, std::optional<std::size_t> rows, const kernels::Backend& backend)
      : cipher_(cipher),
        backend_(&backend),
        meter_(backend),
        options_{.backend = &meter_.backend()},
        parameters_(drivers::search_parameters({.circuits = {cipher_}, .rows = rows}).parameters) {
    finish_step("paramgen");
    for (const Port& port : cipher.inputs())
      clear_.push_back(
          {port.spec.name, "", draw_table(port.spec, port.spec.name == "key" ? 1 : parameters_.slots())});
  }

  std::vector<Timing> run() && {
    start_ = Clock::now();
    runtime::generate_keys(parameters_, folder_.path(), false, options_);
    const format::ContainerReader secret_key = take(os::kSecretKeyName);
    const format::ContainerReader public_key = take(os::kPublicKeyName);
    const format::ContainerReader eval_key = take(os::kEvalKeyName);
    finish_step("keygen");

    std::vector<engine::Input> inputs;
    inputs.reserve(clear_.size());
    for (const engine::Input& input : clear_)
      inputs.push_back({input.file, "", encrypt(public_key, std::get<Table>(input.content))});
    finish_step("encrypt");

    const format::ContainerReader output = write_table(
        [&](os::OutputFile& file) { runtime::evaluate(cipher_, {}, eval_key, inputs, file, options_); });
    finish_step("eval");

    const Table result = runtime::decrypt_table(secret_key, output, options_).table;
    finish_step("decrypt");

    const Table expected =
        runtime::evaluate_in_clear(cipher_, {}, clear_, parameters_.crypto().residue_modulus());
    if (result.rows != expected.rows ||
        !std::ranges::equal(result.columns, expected.columns, {}, &Column::planes, &Column::planes))
      throw Error(ExitCode::wrong_result, "bench: " + name_of(cipher_) + " gave a wrong result");
    return std::move(timings_);
  }

 private:
  using Clock = std::chrono::steady_clock;

  /// An open file needs no name, and without one not even a kill leaves it behind.
  [[nodiscard]] format::ContainerReader take(const std::string& name) const {
    format::ContainerReader file{os::InputFile(folder_.path() / name)};
    std::filesystem::remove(folder_.path() / name);
    return file;
  }

  [[nodiscard]] format::ContainerReader write_table(const std::function<void(os::OutputFile&)>& write) const {
    os::OutputFile file(folder_.path() / kTableName);
    write(file);
    file.commit();
    return take(kTableName);
  }

  [[nodiscard]] format::ContainerReader encrypt(const format::ContainerReader& key,
                                                const Table& table) const {
    csv::TableSpool spool(runtime::block_rows_for(parameters_));
    spool.append(table);
    return write_table([&](os::OutputFile& file) { runtime::encrypt_table(key, spool, {}, file, options_); });
  }

  /// The next step starts as this one ends.
  void finish_step(const std::string& name) {
    const double seconds = std::chrono::duration<double>(Clock::now() - start_).count();
    const auto blocks = static_cast<double>(parameters_.slots());
    const TransformMeter::Reading reading = TransformMeter::read();
    timings_.push_back({name,
                        runtime::Sample::of({seconds}),
                        parameters_.shape().dimension,
                        parameters_.log2_key_modulus(),
                        backend_,
                        {{"blocks", blocks},
                         {"packed_bits", parameters_.crypto().packed_bits},
                         {"seconds_per_block", seconds / blocks},
                         {"transforms", reading.transforms},
                         {"transform_seconds", reading.seconds}}});
    start_ = Clock::now();
  }

  cli::TemporaryFolder folder_{os::kSecretKeyName, os::kPublicKeyName, os::kEvalKeyName, kTableName};
  compile::Computation cipher_;
  const kernels::Backend* backend_;
  TransformMeter meter_;
  engine::Options options_;
  /// Before the parameters, since their search is the first step.
  Clock::time_point start_ = Clock::now();
  Parameters parameters_;
  std::vector<engine::Input> clear_;
  std::vector<Timing> timings_;
};

}  // namespace

std::vector<Timing> time_cipher(const Circuit& cipher, std::optional<std::size_t> rows,
                                const kernels::Backend& backend) {
  return Job(cipher, rows, backend).run();
}

}  // namespace hetool::bench
