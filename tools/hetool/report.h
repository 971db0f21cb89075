#pragma once

#include <chrono>
#include <cmath>
#include <string>

#include "commands.h"
#include "engine/options.h"
#include "format/header.h"
#include "format/parameter_json.h"
#include "runtime/decrypt.h"

/// What the subcommands tell people and scripts.
namespace hetool::cli {

/// Rounded down, so that a security level never promises more.
[[nodiscard]] inline double in_tenths(double bits) { return std::floor(10 * bits) / 10; }

/// The fields that all keys and tables have, and a table's rows and columns.
[[nodiscard]] format::Json describe_header(const format::Header& header);
[[nodiscard]] format::Json describe_security(const Parameters& parameters);
/// Why parameters for YASHE are never taken as secure.
[[nodiscard]] std::string describe_ntru_break(const Parameters& parameters);

/// To standard output: as JSON, or one line a key.
void print_report(const format::Json& report, bool json);

/// Says what a command has written: with --json on standard output, unless the file itself went there.
void report_written(const format::Header& header, const std::string& path, const CommonArguments& common);

/// Of a doubt, and of columns that have few digits.
void warn_of(const runtime::Decrypted& result);

/// Shows progress and the time left on a terminal, once work has taken a second, and nothing elsewhere.
class ProgressLine {
 public:
  ProgressLine(std::string activity, const CommonArguments& common);
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { clear(); }

  [[nodiscard]] engine::Progress callback() {
    return [this](double share) { show(share); };
  }

 private:
  using Clock = std::chrono::steady_clock;

  void show(double share);
  void clear();

  std::string activity_;
  bool enabled_;
  bool shown_ = false;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_update_ = start_ + std::chrono::seconds(1);
};

}  // namespace hetool::cli
