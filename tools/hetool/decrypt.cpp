#include "runtime/decrypt.h"

#include "base/core_dumps.h"
#include "base/log.h"
#include "csv/column_names.h"
#include "files.h"
#include "report.h"

namespace hetool::cli {
namespace {

/// Each cell has a character and a separator at least, and hex has all its digits.
std::uint64_t least_text_bytes(const format::Header& table) {
  std::uint64_t row = 0;
  for (const StoredColumn& column : table.columns)
    if (column.guard == 0)
      row += 1 + (column.spec.type.kind == ColumnType::Kind::hex ? column.spec.type.bits / 4 : 1);
  return row * table.rows();
}

}  // namespace

void run(const DecryptArguments& arguments, const CommonArguments& common) {
  forbid_core_dumps();
  check_paths({arguments.key, arguments.file, arguments.passphrase_file.value_or("")}, arguments.output);
  const format::ContainerReader key = open_secret_key(arguments.key, "decrypt", arguments.passphrase_file);
  const format::ContainerReader file{os::InputFile(arguments.file)};
  os::OutputFile output = open_table_file(arguments.output);
  if (file.header().kind == format::FileKind::table) output.require_room(least_text_bytes(file.header()));

  ProgressLine progress("decrypt", common);
  const runtime::Decrypted result = runtime::decrypt_table(
      key, file,
      {.unchecked = arguments.unchecked, .sharing = arguments.sharing, .progress = progress.callback()});
  if (result.doubt) logging::warn("{}", result.doubt->what());
  if (!result.coarse.empty())
    logging::warn(
        "fewer than three significant digits survive in {}; for more, make parameters with a higher "
        "--precision",
        csv::short_list(result.coarse));
  write_table_file(result.table, output, common.json);
}

}  // namespace hetool::cli
