#include "report.h"

#include <spdlog/spdlog.h>
#include <unistd.h>

#include <cstdio>
#include <nlohmann/json.hpp>

#include "security/estimate.h"
#include "security/modern/ntru.h"

namespace hetool::cli {
namespace {

std::string plain_text(const io::Json& value) {
  if (value.is_string()) return value.get<std::string>();
  if (!value.is_structured()) return value.dump();
  if (value.contains("name"))
    return fmt::format("{}:{}{}", plain_text(value["name"]), plain_text(value["type"]),
                       value.contains("error_bound")
                           ? fmt::format(" within {:.2g}", value["error_bound"].get<double>())
                           : "");
  std::string text;
  for (const auto& item : value.items())
    text += fmt::format("{}{}{}", text.empty() ? "" : ", ", value.is_object() ? item.key() + " " : "",
                        plain_text(item.value()));
  return text.empty() ? "none" : text;
}

}  // namespace

io::Json describe_security(const Parameters& parameters) {
  return {{"modern_bits", parameters.security_bits()},
          {"bkz2_bits", security::security_bits(parameters.problem(), {security::Model::Kind::bkz2})}};
}

std::string describe_ntru_break(const Parameters& parameters) {
  return fmt::format(
      "yashe is broken: its public key is an instance of NTRU, which lattice reduction solves far sooner "
      "than RLWE "
      "once the modulus passes {:.0f} bits at this ring dimension (Kirchner and Fouque 2017), and this one "
      "has {:.0f}",
      security::ntru_fatigue_log2_modulus(parameters.shape().dimension), parameters.log2_key_modulus());
}

io::Json describe_header(const io::Header& header) {
  const io::Json parameters = io::parameters_to_json(header.parameters);
  io::Json report{{"kind", io::kind_name(header.kind)},
                  {"format_version", io::format_version_of(header)},
                  {"key_id", to_hex(header.key_id)},
                  {"bytes", io::container_bytes(header)}};
  for (const char* key : {"scheme", "cyclotomic_index", "ring_dimension", "slots", "plain_moduli", "log2_qp",
                          "circuits", "settings"})
    report[key] = parameters[key];
  report["security"] = describe_security(header.parameters);
  report["no_sharing"] = header.parameters.spec().no_sharing;
  if (const std::string& cipher = header.parameters.spec().transcipher; !cipher.empty())
    report["transcipher"] = cipher;
  if (header.kind == io::FileKind::secret_key || header.kind == io::FileKind::upload_key)
    report["passphrase_protected"] = header.protection.has_value();
  if (header.kind == io::FileKind::upload_key) report["blocks_used"] = header.counter.blocks;
  if (header.kind == io::FileKind::upload) report["first_block"] = header.counter.blocks;
  if (header.kind == io::FileKind::shard)
    report.update({{"shard", header.shard.index + 1}, {"shards", header.shard.count}});
  if (!io::has_rows(header.kind)) return report;
  std::vector<ColumnSpec> shown;
  for (const io::StoredColumn& column : header.columns)
    if (column.guard == 0) shown.push_back(column.spec);
  report.update({{"rows", header.rows()},
                 {"batches", header.batches()},
                 {"columns", io::columns_to_json(shown)},
                 {"rows_skipped", header.rows_skipped},
                 {"unchecked", header.unchecked}});
  return report;
}

void print_report(const io::Json& report, bool json) {
  std::string text;
  if (json)
    text = report.dump(2, ' ', false, io::Json::error_handler_t::replace) + "\n";
  else
    for (const auto& item : report.items())
      text += fmt::format("{:<23}{}\n", item.key(), plain_text(item.value()));
  io::OutputFile(std::string(io::kStandardStream)).append(text);
}

void report_written(const io::Header& header, const std::string& path, const CommonArguments& common) {
  spdlog::debug("wrote {} ({})", path, format_bytes(io::container_bytes(header)));
  if (common.json && !io::is_standard_output(path)) print_report(describe_header(header), true);
}

ProgressLine::ProgressLine(std::string activity, const CommonArguments& common)
    : activity_(std::move(activity)), enabled_(!common.quiet && isatty(STDERR_FILENO) != 0) {}

void ProgressLine::show(double share) {
  const Clock::time_point now = Clock::now();
  if (share > 0.9999) return clear();
  if (!enabled_ || now < next_update_ || share <= 0) return;
  next_update_ = now + std::chrono::milliseconds(250);
  const auto left =
      static_cast<long>(std::chrono::duration<double>(now - start_).count() * (1 - share) / share) + 1;
  std::fprintf(stderr, "\r\033[Khetool: %s: %d%%, %ld:%02ld left", activity_.c_str(),
               static_cast<int>(100 * share), left / 60, left % 60);
  shown_ = true;
}

void ProgressLine::clear() {
  if (std::exchange(shown_, false)) std::fputs("\r\033[K", stderr);
}

}  // namespace hetool::cli
