#include "csv/text_decoder.h"

#include <fmt/format.h>
#include <unicode/ucnv.h>
#include <unicode/ucnv_cb.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/error.h"
#include "base/utf8.h"

namespace hetool::csv {
namespace {

constexpr std::size_t kPieceBytes = std::size_t{1} << 16;
constexpr std::size_t kPivotUnits = 1024;

struct ForeignFormat {
  std::string_view magic;
  std::string_view description;
  std::string_view hint;
};

constexpr std::string_view kSaveAsCsv = "save the table as CSV in UTF-8";
constexpr std::string_view kUnpack = "unpack it first; - reads a table from standard input";
constexpr std::array<ForeignFormat, 8> kForeignFormats{{
    {"\x89hetool\n", "an encrypted file or key", "\"hetool inspect\" says what it holds"},
    {"PK\x03\x04", "a spreadsheet workbook or ZIP archive", kSaveAsCsv},
    {"\xd0\xcf\x11\xe0", "an Excel workbook or other Office document", kSaveAsCsv},
    {"%PDF-", "a PDF document", kSaveAsCsv},
    {"{\\rtf", "a rich text document", kSaveAsCsv},
    {"\x1f\x8b", "a gzip file", kUnpack},
    {"\x28\xb5\x2f\xfd", "a Zstandard file", kUnpack},
    {"\xfd\x37zXZ", "an xz file", kUnpack},
}};

/// ICU's own stand-in is a control character in some encodings.
void mark_bad_bytes(const void* /*context*/, UConverterToUnicodeArgs* arguments, const char* /*bytes*/,
                    std::int32_t /*length*/, UConverterCallbackReason reason, UErrorCode* status) {
  if (reason > UCNV_IRREGULAR) return;
  *status = U_ZERO_ERROR;
  ucnv_cbToUWriteUChars(arguments, u"\ufffd", 1, 0, status);
}

}  // namespace

TextDecoder::TextDecoder(std::istream& input, std::string name, const std::string& encoding)
    : input_(input),
      name_(std::move(name)),
      source_(open_converter(encoding)),
      target_(open_converter("utf-8")),
      bytes_(kPieceBytes),
      pivot_(kPivotUnits),
      decoded_(kPieceBytes) {}

TextDecoder::Converter TextDecoder::open_converter(const std::string& encoding) {
  UErrorCode status = U_ZERO_ERROR;
  Converter converter(ucnv_open(encoding.c_str(), &status), ucnv_close);
  if (status == U_MEMORY_ALLOCATION_ERROR) throw std::bad_alloc();
  if (converter == nullptr || encoding.empty())
    throw Error(ExitCode::bad_input,
                fmt::format("--encoding: expected the name of an encoding, found \"{}\"", encoding),
                "for example windows-1252, iso-8859-2, macintosh, shift_jis or utf-16le");
  ucnv_setToUCallBack(converter.get(), mark_bad_bytes, nullptr, nullptr, nullptr, &status);
  return converter;
}

std::string_view TextDecoder::next() {
  char* end = decoded_.data();
  while (end == decoded_.data() && !has_ended_) {
    if (unconverted_.empty()) read_bytes();
    if (!std::exchange(has_started_, true)) recognise();
    const char* rest = unconverted_.data();
    const bool is_last = input_.eof();
    UErrorCode status = U_ZERO_ERROR;
    ucnv_convertEx(target_.get(), source_.get(), &end, decoded_.data() + decoded_.size(), &rest,
                   rest + unconverted_.size(), pivot_.data(), &pivot_source_, &pivot_target_,
                   pivot_.data() + pivot_.size(), 0, is_last ? 1 : 0, &status);
    unconverted_.remove_prefix(rest - unconverted_.data());
    if (status == U_BUFFER_OVERFLOW_ERROR) break;
    ensure(U_SUCCESS(status) != 0, "ICU converts any bytes");
    has_ended_ = is_last;
  }
  return {decoded_.data(), end};
}

void TextDecoder::read_bytes() {
  input_.read(bytes_.data(), static_cast<std::streamsize>(bytes_.size()));
  if (input_.bad() || (input_.fail() && !input_.eof()))
    throw Error(ExitCode::system_failure, fmt::format("{}: reading failed", name_),
                "check that it is a readable file and not a directory");
  unconverted_ = {bytes_.data(), static_cast<std::size_t>(input_.gcount())};
}

void TextDecoder::recognise() {
  for (const ForeignFormat& format : kForeignFormats)
    if (unconverted_.starts_with(format.magic))
      throw Error(ExitCode::bad_input, fmt::format("{}: this is {}, not a table", name_, format.description),
                  std::string(format.hint));
  UErrorCode status = U_ZERO_ERROR;
  const auto size = static_cast<std::int32_t>(unconverted_.size());
  if (const char* marked = ucnv_detectUnicodeSignature(unconverted_.data(), size, nullptr, &status))
    source_ = open_converter(marked);
}

bool starts_with_signature(std::string_view text) {
  const auto matches = [text](std::string_view magic) { return text.starts_with(magic); };
  return matches(kByteOrderMark) || std::ranges::any_of(kForeignFormats, matches, &ForeignFormat::magic);
}

}  // namespace hetool::csv
