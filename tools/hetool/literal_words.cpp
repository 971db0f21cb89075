#include "literal_words.h"

#include <algorithm>
#include <string_view>

namespace hetool::cli {
namespace {

constexpr char kLiteralMark = '\1';

std::string marked(std::string_view word) { return kLiteralMark + std::string(word); }

bool takes_value(const CommandUsage& command, std::string_view name) {
  return std::ranges::any_of(command.flags, [name](const FlagUsage& flag) {
    return !flag.value.empty() && std::ranges::count(flag.names, name) > 0;
  });
}

}  // namespace

std::vector<std::string> mark_literals(std::span<const char* const> arguments, const Usage& usage) {
  std::vector<std::string> words;
  const CommandUsage* command = &usage.tool;
  bool has_flags = true;
  for (std::size_t at = 0; at < arguments.size(); ++at) {
    const std::string_view word = arguments[at];
    if (has_flags && word == "--") {
      has_flags = false;
    } else if (has_flags && word.size() > 1 && word.starts_with('-')) {
      const std::string_view name = word.substr(0, word.starts_with("--") ? word.find('=') : 2);
      const std::string_view rest = word.substr(name.size());
      words.emplace_back(takes_value(*command, name) ? name : word);
      if (!takes_value(*command, name)) continue;
      if (!rest.empty())
        words.push_back(marked(rest.substr(rest.starts_with('=') ? 1 : 0)));
      else if (at + 1 < arguments.size())
        words.push_back(marked(arguments[++at]));
    } else if (const CommandUsage* named = command == &usage.tool ? usage.find(arguments[at]) : nullptr) {
      command = named;
      words.emplace_back(word);
    } else {
      words.push_back(marked(word));
    }
  }
  return words;
}

std::string without_mark(const std::string& word) {
  return word.substr(word.starts_with(kLiteralMark) ? 1 : 0);
}

std::string without_marks(std::string message) {
  std::erase(message, kLiteralMark);
  return message;
}

}  // namespace hetool::cli
