#include "io/table/text_decoder.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/error.h"
#include "base/utf8.h"

namespace hetool {
namespace {

using namespace std::string_view_literals;

// Even, so that a piece never ends inside a UTF-16 unit.
constexpr std::size_t kPieceBytes = std::size_t{1} << 16;

struct ForeignFormat {
  std::string_view magic;
  std::string_view description;
  std::string_view hint;
};

constexpr std::string_view kSaveAsCsv = "save the table as CSV in UTF-8";
constexpr std::string_view kUnpack = "unpack it first; - reads a table from standard input";
constexpr std::array<ForeignFormat, 10> kForeignFormats{{
    {"\x89hetool\n", "an encrypted file or key", "\"hetool inspect\" says what it holds"},
    {"PK\x03\x04", "a spreadsheet workbook or ZIP archive", kSaveAsCsv},
    {"\xd0\xcf\x11\xe0", "an Excel workbook or other Office document", kSaveAsCsv},
    {"%PDF-", "a PDF document", kSaveAsCsv},
    {"{\\rtf", "a rich text document", kSaveAsCsv},
    {"\xff\xfe\0\0"sv, "UTF-32 text", kSaveAsCsv},
    {"\0\0\xfe\xff"sv, "UTF-32 text", kSaveAsCsv},
    {"\x1f\x8b", "a gzip file", kUnpack},
    {"\x28\xb5\x2f\xfd", "a Zstandard file", kUnpack},
    {"\xfd\x37zXZ", "an xz file", kUnpack},
}};

// Bytes 0x80 to 0x9f; all others are their own code points.
constexpr std::u16string_view kWindows1252 =
    u"\u20ac\ufffd\u201a\u0192\u201e\u2026\u2020\u2021\u02c6\u2030\u0160\u2039\u0152\ufffd\u017d\ufffd"
    u"\ufffd\u2018\u2019\u201c\u201d\u2022\u2013\u2014\u02dc\u2122\u0161\u203a\u0153\ufffd\u017e\u0178";

void append_utf8(SecretText& text, char32_t point) {
  if (point < 0x80) {
    text.push_back(static_cast<char>(point));
    return;
  }
  int following = 1;
  if (point >= 0x800) following = point < 0x10000 ? 2 : 3;
  text.push_back(static_cast<char>((0xff80U >> following) | (point >> (6 * following))));
  while (following-- > 0) text.push_back(static_cast<char>(0x80 | ((point >> (6 * following)) & 0x3f)));
}

}  // namespace

TextDecoder::TextDecoder(std::istream& input, std::string name)
    : input_(input), name_(std::move(name)), bytes_(kPieceBytes) {}

std::string_view TextDecoder::next() {
  const std::string_view bytes = read_bytes();
  if (encoding_ == Encoding::unknown) recognise(bytes);
  if (encoding_ == Encoding::bytes) return bytes;
  decode_utf16(bytes);
  return view_of(decoded_);
}

std::string_view TextDecoder::read_bytes() {
  if (input_.eof() && !input_.bad()) return {};
  input_.read(bytes_.data(), static_cast<std::streamsize>(bytes_.size()));
  if (input_.bad() || (input_.fail() && !input_.eof()))
    throw Error(ExitCode::system_failure, fmt::format("{}: reading failed", name_),
                "check that it is a readable file and not a directory");
  return {bytes_.data(), static_cast<std::size_t>(input_.gcount())};
}

void TextDecoder::recognise(std::string_view start) {
  for (const ForeignFormat& format : kForeignFormats)
    if (start.starts_with(format.magic))
      throw Error(ExitCode::bad_input, fmt::format("{}: this is {}, not a table", name_, format.description),
                  std::string(format.hint));

  // Without a byte-order mark, ASCII in UTF-16 shows as a zero in every other byte.
  const auto zeros_at = [start](std::size_t side) {
    return start.size() >= 4 && start[side] == 0 && start[side + 2] == 0 && start[1 - side] != 0;
  };
  if (start.starts_with("\xff\xfe") || zeros_at(1)) {
    encoding_ = Encoding::utf16_little;
  } else if (start.starts_with("\xfe\xff") || zeros_at(0)) {
    encoding_ = Encoding::utf16_big;
  } else {
    encoding_ = Encoding::bytes;
  }
}

void TextDecoder::decode_utf16(std::string_view bytes) {
  if (bytes.size() % 2 != 0) refuse_utf16();
  decoded_.clear();
  const std::size_t high = encoding_ == Encoding::utf16_little ? 1 : 0;
  for (std::size_t at = 0; at < bytes.size(); at += 2) {
    const auto unit = static_cast<char32_t>(static_cast<unsigned char>(bytes[at + high]) << 8 |
                                            static_cast<unsigned char>(bytes[at + 1 - high]));
    const bool ends_pair = (unit & 0xfc00) == 0xdc00;
    if (ends_pair != (high_surrogate_ != 0)) refuse_utf16();
    if (ends_pair) {
      append_utf8(decoded_, 0x10000 + ((std::exchange(high_surrogate_, 0) & 0x3ff) << 10) + (unit & 0x3ff));
    } else if ((unit & 0xfc00) == 0xd800) {
      high_surrogate_ = unit;
    } else {
      append_utf8(decoded_, unit);
    }
  }
  if (high_surrogate_ != 0 && decoded_.empty()) refuse_utf16();
}

void TextDecoder::refuse_utf16() const {
  throw Error(ExitCode::bad_input, fmt::format("{}: expected UTF-16 text, found half a character", name_),
              "the file is cut short, mixes encodings or is not text; save it again as CSV in UTF-8");
}

bool starts_with_signature(std::string_view text) {
  const auto matches = [text](std::string_view magic) { return text.starts_with(magic); };
  return matches(kByteOrderMark) || std::ranges::any_of(kForeignFormats, matches, &ForeignFormat::magic);
}

SecretText windows_1252_to_utf8(std::string_view text) {
  SecretText converted;
  for (const char letter : text) {
    const char32_t byte = static_cast<unsigned char>(letter);
    append_utf8(converted, byte >= 0x80 && byte < 0xa0 ? kWindows1252[byte - 0x80] : byte);
  }
  return converted;
}

}  // namespace hetool
