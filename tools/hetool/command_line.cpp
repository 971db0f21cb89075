#include "command_line.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <memory>

#include "base/error.h"
#include "command_flags.h"
#include "completion.h"
#include "flags.h"
#include "help.h"
#include "literal_words.h"

namespace hetool::cli {
namespace {

std::vector<FlagUsage> flags_of(const CLI::App& app) {
  std::vector<FlagUsage> flags;
  for (const CLI::Option* option : app.get_options()) {
    FlagUsage& flag = flags.emplace_back(FlagUsage{.help = option->get_description()});
    if (option->get_group() != kOwnGroup) flag.group = option->get_group();
    if (option->get_expected_min() > 0) flag.value = option->get_type_name();
    for (const std::string& name : option->get_snames()) flag.names.push_back("-" + name);
    for (const std::string& name : option->get_lnames()) flag.names.push_back("--" + name);
  }
  return flags;
}

/// The commands and their flags. Parsing fills in the invocation, which has to outlive it.
class Grammar {
 public:
  explicit Grammar(Invocation& invocation);

  [[nodiscard]] const Usage& usage() const { return usage_; }

  void parse(int argc, const char* const* argv) {
    std::vector<std::string> words = mark_literals(std::span(argv, argc).subspan(std::min(argc, 1)), usage_);
    // CLI11 takes them from the end.
    std::ranges::reverse(words);
    try {
      root_.parse(words);
    } catch (const CLI::CallForHelp&) {
      return print_help(usage_, chosen());
    } catch (const CLI::Success& request) {
      root_.exit(request);
      return;
    } catch (const CLI::ParseError& error) {
      const std::string& name = chosen().name;
      throw Error(ExitCode::bad_input, without_marks(error.what()),
                  "see hetool " + name + (name.empty() ? "" : " ") + "--help");
    }
    if (!invocation_.command) throw Error(ExitCode::bad_input, "expected a subcommand", "see hetool --help");
  }

 private:
  template <typename Arguments>
  void add(CommandUsage command) {
    CLI::App& app = *root_.add_subcommand(command.name);
    const auto arguments = std::make_shared<Arguments>();
    describe(app, *arguments);
    add_common_options(app, invocation_.common);
    app.callback([this, arguments] {
      invocation_.command = [arguments](const CommonArguments& common) { run(*arguments, common); };
    });
    command.brief_groups.emplace_back(kCommonGroup);
    command.flags = flags_of(app);
    usage_.commands.push_back(std::move(command));
  }

  [[nodiscard]] const CommandUsage& chosen() const {
    const std::vector<CLI::App*> named = root_.get_subcommands();
    return named.empty() ? usage_.tool : *usage_.find(named[0]->get_name());
  }

  Invocation& invocation_;
  CLI::App root_;
  Usage usage_;
};

Grammar::Grammar(Invocation& invocation) : invocation_(invocation) {
  root_.require_subcommand(0, 1);
  // Otherwise --force=no would be accepted, and then have to be for ever.
  root_.option_defaults()->disable_flag_override()->group(kOwnGroup);
  root_.set_help_flag();

  const std::string table = R"(printf 'a,b\n6,7\n200,100\n' >in.csv)";
  const std::string paramgen = "hetool paramgen -e 'c = a * b' --type u8 -o params.json";
  const std::string keygen = "hetool keygen --params params.json -o keys";
  const std::string encrypt = "hetool encrypt --key keys/public.key in.csv -o in.ct";
  const std::string eval = "hetool eval -e 'c = a * b' --key keys/eval.key in.ct -o out.ct";
  const std::string decrypt = "hetool decrypt --key keys/secret.key out.ct";
  add<SchemaArguments>({.name = "schema",
                        .summary = "Propose a schema in SQL for a table",
                        .forms = {"[FLAG...] TABLE... [-o FILE]"},
                        .example = {table, "hetool schema in.csv -o in.sql"}});
  add<ParamgenArguments>({.name = "paramgen",
                          .summary = "Choose the fastest secure parameters for a schema or a circuit",
                          .forms = {"(--schema FILE | --circuit CIRCUIT | ...) -o FILE"},
                          .example = {paramgen},
                          .brief_groups = {kMethodGroup, kTableGroup}});
  add<KeygenArguments>(
      {.name = "keygen",
       .summary = "Make keys for a parameter file",
       .forms = {"--params FILE [FLAG...] -o DIR", "--params FILE --party NAME [FLAG...] -o DIR [FILE...]"},
       .example = {keygen}});
  add<CombineArguments>(
      {.name = "combine",
       .summary = "Make a joint key's public files from the parties' two rounds",
       .forms = {"--params FILE [FLAG...] FILE... -o DIR"},
       .example = {"hetool paramgen -e 'c = a * b' --type u8 --parties x,y -o joint.json",
                   "for p in x y; do hetool keygen --params joint.json --party $p -o $p; done",
                   "hetool keygen --params joint.json --party x -o x ?/?.round1",
                   "hetool keygen --params joint.json --party y -o y ?/?.round1",
                   "hetool combine --params joint.json ?/?.round1 ?/?.round2 -o joint"}});
  add<EncryptArguments>({.name = "encrypt",
                         .summary = "Encrypt a table",
                         .forms = {"--key KEY [FLAG...] TABLE -o FILE"},
                         .example = {table, encrypt}});
  add<EvalArguments>({.name = "eval",
                      .summary = "Run a query, a program or a circuit on encrypted tables",
                      .forms = {"CIRCUIT --key KEY [FLAG...] [NAME=]FILE... -o FILE",
                                "CIRCUIT --clear [FLAG...] [NAME=]TABLE..."},
                      .example = {eval},
                      .brief_groups = {kTableGroup}});
  add<ApproveArguments>(
      {.name = "approve",
       .summary = "Run a job again, and give one party's part for its result",
       .forms = {"CIRCUIT --share KEY [FLAG...] FILE... -o FILE"},
       .example = {"hetool encrypt --key joint/public.key in.csv -o j.ct",
                   "job=(-e 'c = a * b' --key joint/eval.key j.ct)", R"(hetool eval "${job[@]}" -o c.ct)",
                   R"(hetool approve "${job[@]}" --result c.ct --share x/share.key -o x.part)"},
       .brief_groups = {kTableGroup}});
  add<DecryptArguments>(
      {.name = "decrypt",
       .summary = "Verify and decrypt a table",
       .forms = {"--key KEY [FLAG...] FILE [-o TABLE]", "--part FILE... [FLAG...] FILE [-o TABLE]"},
       .example = {decrypt}});
  add<AskArguments>({.name = "ask",
                     .summary = "Run all the rounds of a job, and decrypt its answer",
                     .forms = {"--key KEY [FLAG...] -- COMMAND..."},
                     .example = {"hetool ask --key keys/secret.key -- cat out.ct"}});
  add<MergeArguments>(
      {.name = "merge",
       .summary = "Stack encrypted tables in the order given, or join shards",
       .forms = {"[FLAG...] FILE... -o FILE"},
       .example = {R"(printf 'a,b\n3,5\n' | hetool encrypt --key keys/public.key - -o more.ct)",
                   "hetool merge in.ct more.ct -o all.ct"}});
  add<InspectArguments>({.name = "inspect",
                         .summary = "Describe a file or a circuit",
                         .forms = {"[FLAG...] FILE|CIRCUIT"},
                         .example = {"hetool inspect simon64-128"}});
  add<EstimateArguments>(
      {.name = "estimate",
       .summary = "Estimate security, attack by attack",
       .forms = {"PARAMS [FLAG...]", "--ring-dim N (--log-q Q | --security BITS) [FLAG...]"},
       .example = {"hetool estimate --ring-dim 4096 --log-q 106"}});
  add<BenchArguments>({.name = "bench",
                       .summary = "Time operations, and check their results",
                       .forms = {"[SUITE...] [FLAG...]"},
                       .example = {"hetool bench ntt --ring-dim 4096"}});

  add_common_options(root_, invocation_.common);
  root_.set_version_flag("--version", "hetool " HETOOL_VERSION, "Print the version");
  usage_.tool = {.summary = "Compute on encrypted tables",
                 .forms = {"COMMAND [FLAG...] [ARGUMENT...]", "help [COMMAND]"},
                 .example = {table, paramgen, keygen, encrypt, eval, decrypt},
                 .flags = flags_of(root_)};
}

void print_help_on(const Usage& usage, std::span<const std::string> topics) {
  const CommandUsage* command = topics.empty() ? &usage.tool : usage.find(topics[0]);
  if (command == nullptr || topics.size() > 1)
    throw Error(ExitCode::bad_input, "help: expected one subcommand, found \"" + topics.back() + "\"",
                "see hetool --help");
  print_help(usage, *command);
}

}  // namespace

Invocation parse_command_line(int argc, const char* const* argv) {
  Invocation invocation;
  Grammar grammar(invocation);
  const std::string_view first = argc > 1 ? argv[1] : "";
  if (first == "help")
    print_help_on(grammar.usage(), std::vector<std::string>(argv + 2, argv + argc));
  else if (first == "__complete")
    print_completions(grammar.usage(), std::vector<std::string>(argv + 2, argv + argc));
  else
    grammar.parse(argc, argv);
  return invocation;
}

}  // namespace hetool::cli
