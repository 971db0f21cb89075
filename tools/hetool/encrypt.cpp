#include "runtime/encrypt.h"

#include "files.h"
#include "report.h"

namespace hetool::cli {

void run(const EncryptArguments& arguments, const CommonArguments& common) {
  check_paths({arguments.key, arguments.table}, arguments.output);
  const io::ContainerReader key =
      open_key(arguments.key, {io::FileKind::public_key, io::FileKind::secret_key}, "encrypt");
  const ParameterSpec& parameters = key.header().parameters.spec();
  const TableOptions options =
      table_options(arguments.reading, parameters.inputs, parameters.residue_modulus());
  const Table table = read_table_file(arguments.table, options);
  require_declared_columns(options, specs_of(table.columns));

  io::OutputFile output(arguments.output);
  ProgressLine progress("encrypt", common);
  const io::Header header = runtime::encrypt_table(key, table, output, {.progress = progress.callback()});
  output.commit();
  report_written(header, arguments.output, common);
}

}  // namespace hetool::cli
