#include "passphrase_input.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <termios.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "base/error.h"
#include "base/utf8.h"
#include "os/input_file.h"

namespace hetool::cli {
namespace {

constexpr std::size_t kMaxPassphraseBytes = 1024;

/// Up to and with a line feed or `other_end`. It reads byte by byte, so that no buffer keeps a copy.
Passphrase read_line(const os::Descriptor& source, char other_end = '\n') {
  constexpr std::size_t kMarkAndEnd = 5;
  Passphrase line;
  while (line.size() <= kMaxPassphraseBytes + kMarkAndEnd) {
    if (source.read(os::bytes_of(&line.emplace_back())) == 0) {
      line.pop_back();
      break;
    }
    if (line.back() == '\n' || line.back() == other_end) break;
  }
  return line;
}

/// What an editor adds must not count, or the same passphrase would fail at the prompt.
Passphrase passphrase_in(const Passphrase& line, const std::string& origin) {
  constexpr std::string_view kByteOrderMark = "\uFEFF";
  std::string_view text(line.data(), line.size());
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  for (const char end : {'\n', '\r'})
    if (text.ends_with(end)) text.remove_suffix(1);
  if (text.empty() || text.size() > kMaxPassphraseBytes)
    throw Error(ExitCode::bad_input,
                fmt::format("{}: expected a passphrase of 1 to {} bytes, found {}", origin,
                            kMaxPassphraseBytes, text.empty() ? "none" : "more"));
  // A file of random bytes would be cut at its first line feed, and UTF-16 could never be typed.
  if (std::ranges::any_of(text, [](unsigned char letter) { return letter < ' ' && letter != '\t'; }))
    throw Error(ExitCode::bad_input, origin + ": expected a passphrase, found a control character",
                "give one line of UTF-8 text");
  return {text.begin(), text.end()};
}

/// The terminal, with its echo off for as long as this lives.
class SilentTerminal {
 public:
  explicit SilentTerminal(const std::string& need)
      : device_(open("/dev/tty", O_RDWR | O_NOCTTY | O_CLOEXEC), "the terminal") {
    if (!device_.is_open() || tcgetattr(device_.number(), &before_) != 0)
      throw Error(ExitCode::bad_input, need + ", and there is no terminal to ask on",
                  "pass --passphrase-file FILE");
    termios silent = before_;
    // Ctrl-C ends the line instead of the process, so that the echo is back before the signal is raised.
    silent.c_lflag = (silent.c_lflag & ~tcflag_t{ECHO | ECHONL | ISIG}) | ICANON;
    silent.c_cc[VEOL] = before_.c_cc[VINTR];
    if (tcsetattr(device_.number(), TCSAFLUSH, &silent) != 0) os::fail_system(device_.name(), "hide input");
  }
  SilentTerminal(const SilentTerminal&) = delete;
  SilentTerminal& operator=(const SilentTerminal&) = delete;
  ~SilentTerminal() { restore(); }

  [[nodiscard]] Passphrase ask(std::string_view question) const {
    const char interrupt = static_cast<char>(before_.c_cc[VINTR]);
    say(question);
    const Passphrase line = read_line(device_, interrupt);
    say("\n");
    if (!line.empty() && line.back() == interrupt) {
      restore();
      std::raise(SIGINT);
    }
    return passphrase_in(line, device_.name());
  }

 private:
  void say(std::string_view text) const { device_.write(os::bytes_of(text.data(), text.size())); }
  /// It drops what is unread, or the rest of a long passphrase would reach the shell.
  void restore() const { tcsetattr(device_.number(), TCSAFLUSH, &before_); }

  os::Descriptor device_;
  termios before_{};
};

}  // namespace

Passphrase read_passphrase_file(const std::string& path) {
  const os::Descriptor file = os::open_input(path);
  return passphrase_in(read_line(file), file.name());
}

Passphrase ask_for_passphrase(const std::string& key_name) {
  return SilentTerminal(key_name + " is protected by a passphrase")
      .ask(fmt::format("Passphrase of {}: ", key_name));
}

Passphrase ask_for_new_passphrase() {
  const SilentTerminal terminal("--passphrase asks for one");
  Passphrase passphrase = terminal.ask("New passphrase: ");
  if (terminal.ask("The same again: ") != passphrase)
    throw Error(ExitCode::bad_input, "the two passphrases differ", "no key was written; try again");
  return passphrase;
}

}  // namespace hetool::cli
