#include "runtime/decrypt.h"

#include <fmt/format.h>

#include "base/core_dumps.h"
#include "files.h"
#include "report.h"
#include "runtime/file_checks.h"
#include "runtime/joint/parts.h"
#include "runtime/rounds.h"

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
  const bool is_joint = !arguments.parts.empty();
  std::vector<std::string> inputs = arguments.parts;
  inputs.insert(inputs.end(),
                {arguments.key.value_or(""), arguments.file, arguments.passphrase_file.value_or("")});
  for (const std::string& written : {arguments.output, arguments.next.value_or(arguments.output)})
    check_paths(inputs, written);
  if (!arguments.key && (!is_joint || arguments.next))
    throw Error(ExitCode::bad_input,
                is_joint ? "--next needs --key public.key, to encrypt the state"
                         : "decrypt needs --key, or else a --part from each party of a quorum",
                "see hetool decrypt --help");
  std::optional<format::ContainerReader> key;
  if (arguments.key)
    key = is_joint ? open_key(*arguments.key, {format::FileKind::public_key}, "decrypt --part")
                   : open_secret_key(*arguments.key, "decrypt", arguments.passphrase_file);
  format::ContainerReader file{os::InputFile(arguments.file)};
  ProgressLine progress("decrypt", common);
  const engine::Options options{
      .unchecked = arguments.unchecked, .sharing = arguments.sharing, .progress = progress.callback()};
  if (is_joint && key) runtime::require_usable(file, *key, options);
  const runtime::Opener opener = is_joint ? runtime::open_with_parts(file, arguments.parts, options)
                                          : runtime::open_with_key(key.value(), file, options);
  os::OutputFile output = open_table_file(arguments.output);
  if (file.header().kind == format::FileKind::table && file.header().finish.empty())
    output.require_room(least_text_bytes(file.header()));

  csv::TablePrinter printer = printer_for(output, common.json);
  const runtime::Decrypted result =
      runtime::decrypt_table(opener, file, options, [&printer](const Table& rows) { printer.add(rows); });
  warn_of(result);
  if (result.is_state) {
    const std::string left = result.rounds_left
                                 ? fmt::format("{}: its job has {} more round{}", file.name(),
                                               *result.rounds_left, result.rounds_left == 1 ? "" : "s")
                                 : file.name() + ": its fit has not converged yet";
    if (!arguments.next)
      throw Error(ExitCode::wrong_result, left,
                  is_joint
                      ? "add --next STATE --key public.key, and run eval and approve again with --state STATE"
                      : "add --next STATE, and run eval again with --state STATE; or let hetool ask run all "
                        "the rounds");
    os::OutputFile state(*arguments.next);
    runtime::write_state(key.value(), opener, file.header(), result, state);
    state.commit();
    throw Error(ExitCode::unfinished,
                fmt::format("{}; run eval again with --state {}", left, *arguments.next));
  }
  printer.finish(result.table);
  output.commit();
}

}  // namespace hetool::cli
