#pragma once

#include <string>
#include <vector>

/// What the parser accepts, from which help and completion are made.
namespace hetool::cli {

struct FlagUsage {
  /// With their dashes, the short one first. An operand has none.
  std::vector<std::string> names;
  /// Choices parted by '|', each a word or a placeholder in capitals. Empty for a switch.
  std::string value;
  std::string help;
  std::string group;
};

struct CommandUsage {
  /// Empty for the tool itself.
  std::string name;
  std::string summary;
  /// Each follows "hetool NAME".
  std::vector<std::string> forms;
  /// The examples of all commands work in their order, in an empty folder.
  std::vector<std::string> example;
  /// The groups whose flags are only named, so that the help fits a screen.
  std::vector<std::string> brief_groups;
  std::vector<FlagUsage> flags;
};

struct Usage {
  CommandUsage tool;
  std::vector<CommandUsage> commands;

  /// Null if there is none of that name.
  [[nodiscard]] const CommandUsage* find(const std::string& name) const {
    for (const CommandUsage& command : commands)
      if (command.name == name) return &command;
    return nullptr;
  }
};

}  // namespace hetool::cli
