#include "runtime/encrypt.h"

#include <algorithm>
#include <filesystem>

#include "base/core_dumps.h"
#include "files.h"
#include "report.h"
#include "runtime/upload.h"
#include "sql_tables.h"

namespace hetool::cli {

void run(const EncryptArguments& arguments, const CommonArguments& common) {
  forbid_core_dumps();
  check_paths({arguments.key, arguments.table, arguments.passphrase_file.value_or("")}, arguments.output);
  format::ContainerReader key =
      open_key(arguments.key,
               {format::FileKind::public_key, format::FileKind::secret_key, format::FileKind::upload_key},
               "encrypt", arguments.allow_weak);
  const bool uploads = key.header().kind == format::FileKind::upload_key;
  if (uploads && (arguments.key == os::kStandardStream || !std::filesystem::is_regular_file(arguments.key)))
    throw Error(ExitCode::bad_input,
                "an upload key counts the blocks that it encrypts, so it has to be a regular file",
                "give its path");
  const Passphrase passphrase = unlock_key(key, arguments.passphrase_file);
  const Parameters& parameters = key.header().parameters;
  const Tables schema = tables_of(parameters);
  const language::sql::TableSchema* declared =
      schema.empty() && !arguments.table_name
          ? nullptr
          : &table_in(schema, arguments.table_name.value_or(""), arguments.table);
  csv::TableOptions options =
      table_options(arguments.reading, declared != nullptr ? declared->columns : parameters.schema().columns,
                    parameters.crypto().residue_modulus());
  options.declared_in_parameters = true;
  csv::TableSpool table(uploads ? format::kUploadChunkRows
                                : runtime::block_rows_for(key.header().parameters));
  spool_table_file(arguments.table, options, table);
  if (declared != nullptr) require_all_columns(*declared, table.columns(), arguments.table);
  require_declared_columns(options, table.columns());
  for (const std::string& name : arguments.bit_columns) require_column("--bits", name, table.columns());

  os::OutputFile output(arguments.output);
  ProgressLine progress("encrypt", common);
  const engine::Options how{.progress = progress.callback()};
  const format::Header header = uploads
                                    ? runtime::upload_table(key, passphrase, table, output, how)
                                    : runtime::encrypt_table(key, table, arguments.bit_columns, output, how);
  output.commit();
  report_written(header, arguments.output, common);
}

}  // namespace hetool::cli
