#include "files.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

#include "base/decimal.h"
#include "base/log.h"
#include "csv/range_fitter.h"
#include "csv/table_writer.h"
#include "flags.h"
#include "os/memory_limits.h"
#include "passphrase_input.h"
#include "runtime/file_checks.h"

namespace hetool::cli {
namespace {

namespace fs = std::filesystem;

/// What OpenSSL loads beside scrypt's own table.
constexpr std::uint64_t kScryptCodeBytes = std::uint64_t{2} << 20;

/// Reads through a descriptor, so that files and pipes fail alike and the text is wiped afterwards.
class DescriptorBuffer final : public std::streambuf {
 public:
  explicit DescriptorBuffer(const os::Descriptor& source) : source_(source) {}

 private:
  int_type underflow() override {
    const std::size_t count = source_.read({reinterpret_cast<std::uint8_t*>(block_.data()), block_.size()});
    setg(block_.data(), block_.data(), block_.data() + count);
    return count == 0 ? traits_type::eof() : traits_type::to_int_type(block_[0]);
  }

  const os::Descriptor& source_;
  SecretVector<char> block_ = SecretVector<char>(std::size_t{1} << 16);
};

template <typename Read>
auto with_text(const std::string& path, Read read) {
  const os::Descriptor source = os::open_input(path);
  DescriptorBuffer buffer(source);
  std::istream stream(&buffer);
  stream.exceptions(std::ios::badbit);
  return read(stream, source.name());
}

std::size_t parse_header_line(const std::string& text) {
  if (text == "none") return 0;
  const std::size_t line = parse_decimal(text).value_or(0);
  if (line == 0)
    throw Error(ExitCode::bad_input,
                fmt::format("--header: expected a line number or none, found \"{}\"", text));
  return line;
}

char parse_decimal_mark(const std::string& text) {
  if (text == "point" || text == ".") return '.';
  if (text == "comma" || text == ",") return ',';
  throw Error(ExitCode::bad_input, fmt::format("--decimal: expected point or comma, found \"{}\"", text));
}

void read_blocks(const std::string& path, const csv::TableOptions& options, std::size_t block_rows,
                 const std::function<void(Table)>& take) {
  with_text(path, [&](std::istream& text, const std::string& name) {
    csv::read_table_in_blocks(text, name, options, block_rows, take);
  });
}

void fit_publicly(std::vector<ColumnSpec>& columns, const csv::RangeFitter& fitter,
                  const std::function<bool()>& is_usable = {}) {
  std::vector<ColumnSpec*> fitted;
  for (ColumnSpec& column : columns)
    if (column.type.is_unfitted()) fitted.push_back(&column);
  if (fitted.empty()) return;
  fitter.fit(fitted, is_usable);
  std::vector<std::string> ranges;
  ranges.reserve(fitted.size());
  for (const ColumnSpec* column : fitted) ranges.push_back(column->name + ":" + column->type.to_string());
  logging::info("--fit-ranges gives these ranges, which are public: {}", fmt::join(ranges, ", "));
}

}  // namespace

void require_no_input_at(const std::vector<std::string>& inputs, const std::string& written) {
  std::error_code absent;
  for (const std::string& input : inputs)
    if (fs::equivalent(input == os::kStandardStream ? "/dev/stdin" : input, written, absent))
      throw Error(ExitCode::bad_input, written + " is an input of this command, and would be lost",
                  "choose another name for the output");
}

void check_paths(const std::vector<std::string>& inputs, const std::string& output) {
  if (std::ranges::count(inputs, os::kStandardStream) > 1)
    throw Error(ExitCode::bad_input, "standard input is named twice", "give all but one input as files");
  std::error_code absent;
  if (output == os::kStandardStream || !fs::is_regular_file(output, absent)) return;
  require_no_input_at(inputs, output);
  if (os::InputFile existing(output); format::is_key_file(existing))
    throw Error(ExitCode::bad_input, output + " is a key, and would be lost",
                "choose another name for the output");
}

format::ContainerReader open_key(const std::string& path, const std::vector<format::FileKind>& kinds,
                                 std::string_view command, bool allow_weak) {
  format::ContainerReader key{os::InputFile(path)};
  runtime::require_kind(key, kinds, fmt::format("{} --key", command));
  if (const std::optional<std::string> weakness = runtime::weakness_of(key)) {
    if (!allow_weak)
      throw Error(ExitCode::too_weak, *weakness,
                  "ask its maker for a secure one, or pass --allow-weak for an experiment");
    logging::warn("{}", *weakness);
  }
  return key;
}

Passphrase unlock_key(format::ContainerReader& key, const std::optional<std::string>& passphrase_file) {
  if (!key.header().protection) {
    if (passphrase_file) logging::warn("{} has no passphrase, so --passphrase-file is not used", key.name());
    return {};
  }
  // Nobody should type a passphrase for a key that cannot be opened.
  key.verify(0);
  os::require_memory(key.name() + ": its passphrase",
                     key.header().protection->memory_bytes() + kScryptCodeBytes);
  Passphrase passphrase =
      passphrase_file ? read_passphrase_file(*passphrase_file) : ask_for_passphrase(key.name());
  key.unlock(passphrase);
  return passphrase;
}

format::ContainerReader open_secret_key(const std::string& path, std::string_view command,
                                        const std::optional<std::string>& passphrase_file) {
  format::ContainerReader key = open_key(path, {format::FileKind::secret_key}, command);
  unlock_key(key, passphrase_file);
  return key;
}

csv::TableOptions table_options(const TableArguments& arguments, const std::vector<ColumnSpec>& expected,
                                Word residue_modulus) {
  csv::TableOptions options{.expected = expected, .skip_missing = arguments.skip_missing};
  for (const std::string& column : arguments.columns)
    options.declared.push_back(ColumnSpec::parse(column, residue_modulus));
  if (arguments.type) options.default_type = ColumnType::parse(*arguments.type, residue_modulus);
  if (arguments.fit_ranges) options.default_type = ColumnType::unfitted();
  if (arguments.decimal_mark) options.decimal_mark = parse_decimal_mark(*arguments.decimal_mark);
  if (arguments.header) options.header_line = parse_header_line(*arguments.header);
  constexpr std::array<std::string_view, 2> kOrders{"dmy", "mdy"};
  if (arguments.date_order)
    options.date_order =
        static_cast<csv::DateOrder>(1 + read_name("--dates", *arguments.date_order, kOrders));
  if (arguments.encoding) options.encoding = *arguments.encoding;
  return options;
}

Table read_table_file(const std::string& path, const csv::TableOptions& options) {
  return with_text(path, [&](std::istream& text, const std::string& name) {
    return csv::read_table(text, name, options);
  });
}

void observe_table_file(const std::string& path, const csv::TableOptions& options,
                        csv::TypeGuesser& guesser) {
  with_text(path, [&](std::istream& text, const std::string& name) { guesser.observe(text, name, options); });
}

void spool_table_file(const std::string& path, const csv::TableOptions& options, csv::TableSpool& spool) {
  csv::RangeFitter fitter;
  read_blocks(path, options, spool.block_rows(), [&](const Table& block) {
    fitter.observe(block);
    spool.append(block);
  });
  std::vector<ColumnSpec> columns = spool.columns();
  fit_publicly(columns, fitter);
  for (std::size_t column = 0; column < columns.size(); ++column)
    spool.set_type(column, columns[column].type);
}

std::vector<ColumnSpec> columns_of_files(
    const std::vector<std::string>& paths, const csv::TableOptions& options,
    const std::function<bool(const std::vector<ColumnSpec>&)>& is_usable) {
  constexpr std::size_t kBlockRows = 4096;
  csv::RangeFitter fitter;
  std::vector<ColumnSpec> columns;
  for (const std::string& path : paths)
    read_blocks(path, options, kBlockRows, [&](const Table& block) {
      fitter.observe(block);
      for (const Column& column : block.columns)
        if (std::ranges::none_of(
                columns, [&](const ColumnSpec& known) { return names_match(known.name, column.spec.name); }))
          columns.push_back(column.spec);
    });
  require_declared_columns(options, columns);
  fit_publicly(columns, fitter, [&] { return is_usable(columns); });
  return columns;
}

void want_inputs(csv::TableOptions& options, const compile::Computation& computation, Word residue_modulus) {
  const compile::WantedColumns wanted = compile::columns_wanted_by(computation);
  const std::vector<ColumnSpec> declared = compile::declared_inputs(computation, residue_modulus);
  options.expected.insert(options.expected.end(), declared.begin(), declared.end());
  // The declared names come last.
  options.untyped.insert(options.untyped.end(), wanted.names.begin(),
                         wanted.names.end() - std::ssize(declared));
  if (const language::Statistics* statistics = compile::statistics_of(computation);
      statistics != nullptr && statistics->is_fit())
    options.label = statistics->label;
  options.takes_numbers = options.takes_numbers || wanted.takes_numbers;
}

void require_column(std::string_view flag, const std::string& name, const std::vector<ColumnSpec>& found) {
  if (std::ranges::none_of(found,
                           [&name](const ColumnSpec& column) { return names_match(column.name, name); }))
    throw Error(ExitCode::bad_input, fmt::format("{}: no table has a column \"{}\"", flag, name),
                "check its spelling against the header line");
}

void require_declared_columns(const csv::TableOptions& options, const std::vector<ColumnSpec>& found) {
  for (const ColumnSpec& declared : options.declared) require_column("--column", declared.name, found);
}

os::OutputFile open_table_file(const std::string& path) {
  return os::OutputFile(path, os::OutputFile::Access::owner_only);
}

std::vector<InputName> split_labels(const std::vector<std::string>& arguments, bool are_public) {
  std::vector<InputName> names;
  for (const std::string& argument : arguments) {
    const std::string label = argument.substr(0, argument.find('='));
    const bool is_name = !label.empty() && std::ranges::all_of(label, [](unsigned char letter) {
      return std::isalnum(letter) != 0 || letter == '_';
    });
    std::error_code absent;
    const bool labelled = is_name && label != argument && !std::filesystem::exists(argument, absent);
    names.push_back(labelled ? InputName{label, argument.substr(label.size() + 1)} : InputName{"", argument});
    names.back().is_public = are_public;
  }
  return names;
}

csv::TablePrinter printer_for(os::OutputFile& output, bool json) {
  return {[&output](std::string_view text) { output.append(text); }, json};
}

}  // namespace hetool::cli
