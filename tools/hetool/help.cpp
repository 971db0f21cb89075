#include "help.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

#include "os/output_file.h"

namespace hetool::cli {
namespace {

constexpr std::size_t kScreenColumns = 80;
constexpr std::size_t kHelpColumn = 26;

/// Adds each piece to `line` after a space, or else begins a new line.
std::string fill_lines(std::string line, const std::vector<std::string>& pieces, std::size_t indent) {
  std::string text;
  for (const std::string& piece : pieces) {
    if (line.size() + 1 + piece.size() > kScreenColumns) {
      text += line + "\n";
      line.assign(indent - 1, ' ');
    }
    line += fmt::format(" {}", piece);
  }
  return text + line + "\n";
}

std::string help_entry(const std::string& term, const std::string& meaning) {
  std::vector<std::string> words;
  std::istringstream stream(meaning);
  for (std::string word; stream >> word;) words.push_back(word);
  return fill_lines(fmt::format("  {:<{}} ", term, kHelpColumn - 4), words, kHelpColumn);
}

std::string spelling_of(const FlagUsage& flag) {
  const std::string names = fmt::format("{}", fmt::join(flag.names, ", "));
  return names + (names.empty() || flag.value.empty() ? "" : " ") + flag.value;
}

/// In the order of their first flags.
std::vector<std::string> groups_of(const CommandUsage& command) {
  std::vector<std::string> groups;
  for (const FlagUsage& flag : command.flags)
    if (std::ranges::count(groups, flag.group) == 0) groups.push_back(flag.group);
  return groups;
}

std::string group_help(const CommandUsage& command, const std::string& group) {
  std::string entries;
  std::vector<std::string> spellings;
  for (const FlagUsage& flag : command.flags) {
    if (flag.group != group) continue;
    entries += help_entry(spelling_of(flag), flag.help);
    spellings.push_back(fmt::format(" {}", spelling_of(flag)));
  }
  if (std::ranges::count(command.brief_groups, group) > 0)
    return fill_lines(fmt::format("{}:", group), spellings, 1);
  return group.empty() ? entries : group + ":\n" + entries;
}

}  // namespace

void print_help(const Usage& usage, const CommandUsage& command) {
  const bool is_tool = command.name.empty();
  std::string text = command.summary + ".\n";
  for (const std::string& form : command.forms)
    text += fmt::format("{} hetool {}{}{}\n", &form == &command.forms.front() ? "Usage:" : "      ",
                        command.name, is_tool ? "" : " ", form);
  text += "\n";
  if (is_tool)
    for (const CommandUsage& listed : usage.commands)
      text += fmt::format("  {:<10}{}\n", listed.name, listed.summary);
  for (const std::string& group : groups_of(command))
    text += fmt::format("{}{}", group.empty() ? "" : "\n", group_help(command, group));
  text += fmt::format(
      "\nIn place of a file, - is standard input or output. See man hetool{}{}.\nExample:\n  {}\n",
      is_tool ? "" : "-", command.name, fmt::join(command.example, "\n  "));
  os::OutputFile(std::string(os::kStandardStream)).append(text);
}

}  // namespace hetool::cli
