#include "runtime/decrypt.h"

#include <spdlog/spdlog.h>

#include "base/core_dumps.h"
#include "files.h"
#include "io/table/column_names.h"
#include "report.h"

namespace hetool::cli {

void run(const DecryptArguments& arguments, const CommonArguments& common) {
  forbid_core_dumps();
  check_paths({arguments.key, arguments.file, arguments.passphrase_file.value_or("")}, arguments.output);
  const io::ContainerReader key =
      open_key(arguments.key, {io::FileKind::secret_key}, "decrypt", arguments.passphrase_file);
  const io::ContainerReader file{io::InputFile(arguments.file)};

  ProgressLine progress("decrypt", common);
  const runtime::Decrypted result = runtime::decrypt_table(key, file,
                                                           {.unchecked = arguments.unchecked,
                                                            .for_sharing = arguments.for_sharing,
                                                            .progress = progress.callback()});
  if (result.doubt) spdlog::warn("{}", result.doubt->what());
  if (!result.coarse.empty())
    spdlog::warn(
        "fewer than three significant digits survive in {}; for more, make parameters with a higher "
        "--precision{}",
        short_list(result.coarse), arguments.for_sharing ? " and --for-sharing" : "");
  write_table_file(result.table, arguments.output, common.json);
}

}  // namespace hetool::cli
