#include "circuit/netlist/netlist.h"

#include <algorithm>

#include "circuit/netlist/readers.h"

namespace hetool::netlist {
namespace {

/// Too few to break any limit.
constexpr std::size_t kSampleBytes = std::size_t{1} << 20;

/// Such a file would otherwise be refused for what looks right in an editor.
void check_encoding(const Source& source) {
  const std::string_view bytes = source.bytes();
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff"))
    throw source.error(1, "ASCII or UTF-8", "UTF-16", "save the file as UTF-8");
  if (bytes.find('\n') == std::string_view::npos && bytes.find('\r') < bytes.size() - 1)
    throw source.error(1, "lines that end in LF or CRLF", "CR alone", "convert the line ends");
}

}  // namespace

std::optional<Format> recognise(std::string_view file_name, std::string_view bytes) {
  const Source source("", bytes.substr(0, kSampleBytes));
  if (WordReader reader(source); reader.next_line()) {
    const Words& words = reader.words();
    if ((words[0] == "aag" || words[0] == "aig") && words.size() > 1 && is_number(words[1]))
      return Format::aiger;
    if (words[0] == ".model" || words[0] == ".inputs" || words[0] == ".outputs") return Format::blif;
    if (words.size() == 2 && std::ranges::all_of(words, is_number)) return Format::bristol;
  }
  const std::string name = fold_name(std::string(file_name));
  if (name.ends_with(".aag") || name.ends_with(".aig")) return Format::aiger;
  if (name.ends_with(".blif")) return Format::blif;
  if (name.ends_with(".bristol")) return Format::bristol;
  return std::nullopt;
}

Circuit read(Format format, const std::string& file_name, std::string_view bytes) {
  const Source source(file_name, bytes);
  check_encoding(source);
  if (format == Format::bristol) return read_bristol(source);
  return format == Format::blif ? read_blif(source) : read_aiger(source);
}

}  // namespace hetool::netlist
