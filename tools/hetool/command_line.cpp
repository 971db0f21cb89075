#include "command_line.h"

#include <CLI/CLI.hpp>
#include <memory>

#include "base/error.h"

namespace hetool::cli {
namespace {

constexpr std::size_t kMaxThreads = 1024;

/// Each value needs the flag again, so that it never swallows the file names after it.
CLI::Option* add_repeated(CLI::App& app, const std::string& flag, std::vector<std::string>& values,
                          const std::string& type, const std::string& help) {
  return app.add_option(flag, values, help + " (repeatable)")->type_name(type)->allow_extra_args(false);
}

template <typename Text>
CLI::Option* add_text(CLI::App& app, const char* flag, Text& value, const char* type, const char* help) {
  return app.add_option(flag, value, help)->type_name(type);
}

template <typename Arguments>
void add_attack_options(CLI::App& app, Arguments& arguments) {
  add_text(app, "--secret", arguments.secret, "DIST", "ternary (default), binary, gaussian or sparse:H");
  add_text(app, "--sigma", arguments.sigma, "S", "The errors' standard deviation (default 3.2)");
  add_text(app, "--model", arguments.model, "MODEL", "modern (default) or bkz2");
  add_text(app, "--cost", arguments.cost, "COST", "matzov (default), core-svp or core-svp-quantum");
}

void add_passphrase_option(CLI::App& app, std::optional<std::string>& file) {
  add_text(app, "--passphrase-file", file, "FILE",
           "Holds the passphrase of secret.key (default: ask for it)");
}

void add_table_options(CLI::App& app, TableArguments& table) {
  const std::string group = "Reading tables";
  add_repeated(app, "--column", table.columns, "NAME:TYPE",
               "bool, uN, iN, hexN, mod, enum[A,B,...] or real[LOW,HIGH]")
      ->group(group);
  CLI::Option* type =
      add_text(app, "--type", table.type, "TYPE", "The type of columns that have no other")->group(group);
  app.add_flag("--fit-ranges", table.fit_ranges, "Or: they are reals, and their rounded ranges become public")
      ->group(group)
      ->excludes(type);
  add_text(app, "--header", table.header, "LINE|none", "The line that holds the names")->group(group);
  add_text(app, "--decimal", table.decimal_mark, "point|comma",
           "The decimal mark, where the table leaves it open")
      ->group(group);
  app.add_flag("--skip-missing", table.skip_missing, "Drop rows with an empty or NA cell")->group(group);
}

void describe(CLI::App& app, ParamgenArguments& arguments) {
  CLI::Option* circuit = add_repeated(app, "--circuit", arguments.circuits, "CIRCUIT",
                                      "A built-in or a file, to run on the outputs of those before it");
  add_repeated(app, "--set", arguments.settings, "NAME=VALUE", "A setting of the circuits, such as rounds=8")
      ->needs(circuit);
  CLI::Option* program =
      add_repeated(app, "-e", arguments.programs, "'OUT = EXPR; ...'", "Or: a program")->excludes(circuit);
  CLI::Option* depth = add_text(app, "--depth", arguments.depth, "L",
                                "Or: any computation with L levels, whose results fit --type")
                           ->excludes(circuit, program);
  add_repeated(app, "--columns-from", arguments.tables, "TABLE", "The inputs of stats, logreg or -e")
      ->excludes(depth);
  add_text(app, "--plain-modulus", arguments.plain_modulus, "T",
           "Compute modulo this prime (for --depth and mod, default 65537)");
  add_text(app, "--rows", arguments.rows, "R", "The most rows that an aggregate covers (default 1048576)");
  add_text(app, "--shards", arguments.shards, "N", "The most shards that it is split into (default 16)");
  add_text(app, "--transcipher", arguments.transcipher, "CIPHER",
           "Tables are uploaded in simon64-128 or simon128-128");
  add_text(app, "--precision", arguments.precision, "BITS", "Real results are within 2^-BITS (default 20)");
  app.add_flag("--for-sharing", arguments.for_sharing, "Even after decrypt --for-sharing");
  add_text(app, "--preset", arguments.preset, "NAME", "Take a set from a paper, in place of the constraints")
      ->excludes(depth);
  app.add_flag("--list-presets", arguments.list_presets, "Show those sets");
  app.add_flag("--explain", arguments.explain, "Show the sets that lost, and why");
  app.add_option("-o,--output", arguments.output, "The parameter file to write")->type_name("FILE");
  add_table_options(app, arguments.reading);

  app.option_defaults()->group("Constraints");
  add_text(app, "--security", arguments.security, "BITS",
           "At least this many bits of security (default 128)");
  add_text(app, "--slots", arguments.slots, "S", "At least this many rows in a batch");
  add_text(app, "--scheme", arguments.scheme, "SCHEME",
           "bfv (or fv), bgv or yashe for integers; ckks for reals");
  add_text(app, "--multiplier", arguments.multiplier, "METHOD", "Of bfv: hps (default), behz or hpr");
  add_text(app, "--reduction", arguments.reduction, "METHOD", "tensor, barrett, sparse or montgomery");
  add_text(app, "--word-bits", arguments.word_bits, "W", "Relinearise in base 2^W, with no special prime");
  add_attack_options(app, arguments);
  CLI::Option* index = add_text(app, "--cyclotomic", arguments.cyclotomic, "M", "Use the ring of this index");
  add_text(app, "--ring-dim", arguments.ring_dimension, "N", "Use the ring of this dimension")
      ->excludes(index);
}

void describe(CLI::App& app, EstimateArguments& arguments) {
  app.add_option("params", arguments.file, "Parameters, a key or an encrypted table")->type_name("PARAMS");
  add_text(app, "--ring-dim", arguments.ring_dimension, "N", "The ring's dimension, in place of a file");
  add_text(app, "--cyclotomic", arguments.cyclotomic, "M", "The ring's index; also prints its slots");
  add_text(app, "--log-q", arguments.log2_modulus, "Q", "Print the security of a modulus of this many bits");
  add_text(app, "--security", arguments.security, "BITS", "Print the largest modulus that is this secure");
  add_text(app, "--scheme", arguments.scheme, "SCHEME", "bfv (default), fv, bgv, ckks or yashe");
  add_attack_options(app, arguments);
  add_text(app, "--plain-modulus", arguments.plain_modulus, "T", "For slots and for --depth (default 2)");
  add_text(app, "--slots", arguments.slots, "S", "List the rings in --cyclotomic A..B with at least S slots");
  add_text(app, "--primes-near", arguments.primes_near, "K",
           "List the primes for --ring-dim that approximate 2^K");
  add_text(app, "--within", arguments.within, "BITS", "For --primes-near: to this many bits");

  app.option_defaults()->group("With --model bkz2");
  add_text(app, "--depth", arguments.depth, "L", "Print the least modulus for L levels, by worst-case noise");
  add_text(app, "--word-bits", arguments.word_bits, "W", "For --depth: relinearise in base 2^W (default 32)");
  add_text(app, "--lattice-dim", arguments.lattice_dimension, "M",
           "Print the least root Hermite factor within --security");
  add_text(app, "--enumeration", arguments.enumeration, "FIT",
           "For --lattice-dim: costs by cn13 (default) or cn11");
  add_text(app, "--block-step", arguments.block_step, "K",
           "For --lattice-dim: only block sizes that K divides");
  app.add_flag("--simulate", arguments.simulate, "For --lattice-dim: never use the closed form");
}

void describe(CLI::App& app, KeygenArguments& arguments) {
  app.add_option("--params", arguments.parameters, "The parameter file")->type_name("FILE")->required();
  app.add_option("-o,--output", arguments.folder, "The folder for secret.key, public.key and eval.key")
      ->type_name("DIR")
      ->required();
  app.add_flag("--allow-weak", arguments.allow_weak, "Accept less than 128 bits of security");
  app.add_flag("--force", arguments.force, "Replace the keys that are there");
  CLI::Option* prompt = app.add_flag("--passphrase", arguments.prompt_for_passphrase,
                                     "Ask for a passphrase, and protect secret.key with it");
  add_text(app, "--passphrase-file", arguments.passphrase_file, "FILE",
           "Or: take it from this file's first line")
      ->excludes(prompt);
}

void describe(CLI::App& app, EncryptArguments& arguments) {
  app.add_option("table", arguments.table, "A CSV file")->type_name("TABLE")->required();
  app.add_option(
         "--key", arguments.key,
         "public.key; secret.key for a file of half the size; or upload.key for one of plaintext size")
      ->type_name("FILE")
      ->required();
  app.add_option("-o,--output", arguments.output, "The encrypted table to write")
      ->type_name("FILE")
      ->required();
  add_repeated(app, "--bits", arguments.bit_columns, "COLUMN",
               "For keys from --depth: encrypt it bit by bit, so that it can be compared");
  add_passphrase_option(app, arguments.passphrase_file);
  add_table_options(app, arguments.reading);
}

void describe(CLI::App& app, EvalArguments& arguments) {
  app.add_option("arguments", arguments.words,
                 "A program (.he), a netlist (Bristol, BLIF, AIGER) or a built-in such as simon64-128, stats "
                 "or logreg; then "
                 "encrypted tables, which are matched to it by column name")
      ->type_name("CIRCUIT [NAME=]FILE");
  CLI::Option* program = add_text(app, "-e", arguments.program, "'OUT = EXPR; ...'",
                                  "In place of CIRCUIT: a program, whose inputs have the types of the files");
  CLI::Option* key = app.add_option("--key", arguments.key, "eval.key")->type_name("FILE");
  CLI::Option* clear =
      app.add_flag("--clear", arguments.clear, "Take CSV inputs, and print what decrypt would")
          ->excludes(key);
  add_text(app, "--plain-modulus", arguments.plain_modulus, "T",
           "With --clear: the modulus of the type mod (default 65537)")
      ->needs(clear);
  add_text(app, "--precision", arguments.precision, "BITS",
           "Real results are within 2^-BITS (default: as the parameters say)");
  add_repeated(app, "--public", arguments.public_tables, "TABLE", "A CSV input that is not encrypted");
  add_repeated(app, "--set", arguments.settings, "NAME=VALUE", "A setting of the circuit, such as rounds=8")
      ->excludes(program);
  add_repeated(app, "--keep", arguments.kept, "COLUMN", "Pass a column through to the output");
  add_text(app, "--shard", arguments.shard, "I/N", "Do the Ith of N parts, for merge to join")
      ->excludes(clear);
  app.add_flag("--resume", arguments.resume, "Go on from the last batch that an earlier run finished")
      ->excludes(clear);
  app.add_flag("--unchecked", arguments.unchecked, "Go on even if the result may be wrong, and mark it so");
  app.add_option("-o,--output", arguments.output, "The table to write")->type_name("FILE");
  add_table_options(app, arguments.reading);
}

void describe(CLI::App& app, DecryptArguments& arguments) {
  app.add_option("file", arguments.file, "An encrypted table")->type_name("FILE")->required();
  app.add_option("--key", arguments.key, "secret.key")->type_name("FILE")->required();
  app.add_option("-o,--output", arguments.output, "The CSV file to write (default: standard output)")
      ->type_name("TABLE");
  app.add_flag("--for-sharing", arguments.for_sharing,
               "Add noise to reals, so that they cannot give the key away");
  app.add_flag("--unchecked", arguments.unchecked, "Print it even if it may be wrong");
  add_passphrase_option(app, arguments.passphrase_file);
}

void describe(CLI::App& app, MergeArguments& arguments) {
  app.add_option("files", arguments.files,
                 "Encrypted tables with the same key, columns and types; or all the shards of a job")
      ->type_name("FILE")
      ->required();
  app.add_option("-o,--output", arguments.output, "The encrypted table to write")
      ->type_name("FILE")
      ->required();
  app.add_flag("--unchecked", arguments.unchecked, "Accept tables that may be wrong, and mark the result so");
}

void describe(CLI::App& app, InspectArguments& arguments) {
  app.add_option("target", arguments.target, "Parameters, a key, an encrypted table or a circuit")
      ->type_name("FILE|CIRCUIT")
      ->required();
  app.add_option("--key", arguments.key, "secret.key, to measure a table's noise")->type_name("FILE");
  add_passphrase_option(app, arguments.passphrase_file);
  add_repeated(app, "--set", arguments.settings, "NAME=VALUE", "A setting of the circuit");
}

void describe(CLI::App& app, BenchArguments& arguments) {
  app.add_option("suites", arguments.suites, "What to time (default: ntt, bfv, bgv, ckks and simon)")
      ->type_name("SUITE");
  app.add_flag("--list", arguments.list, "Show the suites");
  CLI::Option* preset = add_text(app, "--preset", arguments.preset, "NAME", "Use a set from a paper");
  CLI::Option* file =
      add_text(app, "--params", arguments.parameters, "FILE", "Or: a parameter file")->excludes(preset);
  add_text(app, "--ring-dim", arguments.ring_dimension, "N",
           "The ring's dimension (default 32768; ntt takes five)")
      ->excludes(preset, file);
  add_text(app, "--primes", arguments.primes, "K",
           "The primes of a ciphertext (default: by the ring, 15 at 32768)")
      ->excludes(preset, file);
  add_text(app, "--special-primes", arguments.special_primes, "A",
           "Those that only keys have (default: by the ring, 3 at 32768)")
      ->excludes(preset, file);
  app.add_flag("--squarings", arguments.squarings,
               "For integers: square until decryption fails, and show each budget");
  add_text(app, "--circuit", arguments.circuit, "NAME", "For simon: the variant (default simon32-64)");
  add_repeated(app, "--set", arguments.settings, "NAME=VALUE", "For simon: a setting, such as rounds=8");
}

void add_common_options(CLI::App& app, CommonArguments& common) {
  const std::string group = "Everywhere";
  app.add_flag("--json", common.json, "Print JSON")->group(group);
  app.add_option("--threads", common.threads, "How many threads to use (default: all CPUs)")
      ->type_name("N")
      ->check(CLI::Range(std::size_t{1}, kMaxThreads).description(""))
      ->group(group);
  add_text(app, "--max-memory", common.max_memory, "SIZE",
           "Use no more than this, such as 512M or 4G (default: what is free)")
      ->group(group);
  app.add_flag("--quiet", common.quiet, "Show only warnings and errors")->group(group);
  app.add_flag("--verbose", common.verbose, "Show more of what is done")->group(group);
}

template <typename Arguments>
void add_command(CLI::App& root, Invocation& invocation, const std::string& name, const std::string& summary,
                 const std::string& example) {
  CLI::App& app = *root.add_subcommand(name, summary);
  const auto arguments = std::make_shared<Arguments>();
  describe(app, *arguments);
  add_common_options(app, invocation.common);
  app.footer("In place of a file, - is standard input or output.\n\nExample:\n  hetool " + name + " " +
             example);
  app.callback([&invocation, arguments] {
    invocation.command = [arguments](const CommonArguments& common) { run(*arguments, common); };
  });
}

}  // namespace

Invocation parse_command_line(int argc, const char* const* argv) {
  Invocation invocation;
  CLI::App root("Computes on encrypted tables.", "hetool");
  root.set_version_flag("--version", "hetool " HETOOL_VERSION);
  root.require_subcommand(0, 1);
  add_command<ParamgenArguments>(root, invocation, "paramgen",
                                 "Choose the fastest secure parameters for a circuit or a depth",
                                 "--circuit simon64-128 -o params.json");
  add_command<EstimateArguments>(root, invocation, "estimate", "Estimate security, attack by attack",
                                 "--ring-dim 4096 --log-q 106");
  add_command<KeygenArguments>(root, invocation, "keygen", "Make keys for a parameter file",
                               "--params params.json -o keys");
  add_command<EncryptArguments>(root, invocation, "encrypt", "Encrypt a table",
                                "--key keys/public.key blocks.csv -o blocks.ct");
  add_command<EvalArguments>(root, invocation, "eval", "Run a program or a circuit on encrypted tables",
                             "simon64-128 --key keys/eval.key blocks.ct key.ct -o out.ct");
  add_command<DecryptArguments>(root, invocation, "decrypt", "Verify and decrypt a table",
                                "--key keys/secret.key out.ct");
  add_command<MergeArguments>(root, invocation, "merge",
                              "Stack encrypted tables in the order given, or join shards",
                              "north.ct south.ct -o all.ct");
  add_command<InspectArguments>(root, invocation, "inspect", "Describe a file or a circuit", "simon64-128");
  add_command<BenchArguments>(root, invocation, "bench", "Time operations, and check their results",
                              "ntt ckks --ring-dim 8192");
  add_common_options(root, invocation.common);
  root.footer("Example:\n  hetool paramgen --circuit simon64-128 -o params.json");

  try {
    root.parse(argc, argv);
  } catch (const CLI::Success& request) {
    root.exit(request);
    return {};
  } catch (const CLI::ParseError& error) {
    const std::vector<CLI::App*> chosen = root.get_subcommands();
    throw Error(ExitCode::bad_input, error.what(),
                "see hetool " + (chosen.empty() ? "" : chosen[0]->get_name() + " ") + "--help");
  }
  if (!invocation.command) throw Error(ExitCode::bad_input, "expected a subcommand", "see hetool --help");
  return invocation;
}

}  // namespace hetool::cli
