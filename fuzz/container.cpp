#include "format/container.h"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include <cstring>

#include "base/parallel.h"
#include "base/utf8.h"
#include "csv/table_writer.h"
#include "format/parameter_json.h"
#include "language/syntax/parser.h"
#include "properties.h"
#include "runtime/decrypt.h"
#include "runtime/evaluate.h"
#include "runtime/merge.h"
#include "targets.h"

namespace hetool::fuzz {
namespace {

/// The magic, the version and the kind come before the header's length.
constexpr std::size_t kVersionOffset = 8;
constexpr std::size_t kKindOffset = 12;
constexpr std::size_t kLengthOffset = 16;
constexpr std::size_t kPreludeBytes = 24;
constexpr std::size_t kPatternBytes = 32;
/// Above these, a file would take the time of thousands of other inputs.
constexpr std::size_t kMostFileBytes = std::size_t{1} << 20;
constexpr std::size_t kMostUsedDimension = 2048;

format::ContainerReader open_bytes(std::string_view bytes) {
  const os::Descriptor file = os::Descriptor::scratch();
  file.write(os::bytes_of(bytes.data(), bytes.size()));
  return format::ContainerReader(os::InputFile(fmt::format("/proc/self/fd/{}", file.number())));
}

void append_digest(std::string& file, std::string_view context, std::size_t from) {
  const Digest digest = Hasher()
                            .add_bytes(os::bytes_of(context.data(), context.size()))
                            .add_bytes(os::bytes_of(&file[from], file.size() - from))
                            .finish();
  file.append(digest.begin(), digest.end());
}

/// A header's bytes, followed by the chunks that it announces: each is `pattern` over and over, with a right
/// checksum. A file that would be large is left cut short.
std::string with_chunks(std::string file, const format::Header& header, std::string_view pattern) {
  const format::ChunkLayout layout(header);
  if (layout.bytes() > kMostFileBytes) return file;
  const std::string header_digest = file.substr(file.size() - sizeof(Digest));
  for (std::uint64_t position = 0; position < layout.chunks(); ++position) {
    const std::size_t start = file.size();
    file.append(reinterpret_cast<const char*>(&position), sizeof position);
    file += position + 1 == layout.chunks() ? '\1' : '\0';
    const std::size_t end = file.size() + layout.locate(position).payload_bytes;
    while (file.size() < end) file += pattern.substr(0, end - file.size());
    append_digest(file, header_digest, start);
  }
  return file;
}

/// Takes a prelude, a header of any length and a pattern, and makes a file whose checksums are all right.
std::string resealed(std::string_view bytes) {
  std::string file(bytes.substr(0, bytes.size() - kPatternBytes));
  const std::string body = file.substr(kPreludeBytes);
  const std::uint64_t length = body.size();
  std::memcpy(&file[kLengthOffset], &length, sizeof length);
  append_digest(file, {}, 0);

  const auto kind = static_cast<std::uint8_t>(file[kKindOffset]);
  if (kind < 1 || kind > format::kFileKinds) return file;
  const auto version = static_cast<std::uint8_t>(file[kVersionOffset]);
  return with_chunks(file, format::decode_header(version, static_cast<format::FileKind>(kind), body, "input"),
                     bytes.substr(bytes.size() - kPatternBytes));
}

/// A key of zeros that the file takes for its own.
format::ContainerReader key_for(const format::ContainerReader& file, format::FileKind kind) {
  const format::Header header = format::key_header(kind, file.header().parameters, file.header().key_id);
  return open_bytes(with_chunks(format::seal(header), header, std::string(kPatternBytes, '\0')));
}

void read_chunks(const format::ContainerReader& file) {
  for (std::uint64_t position = 0; position < file.layout().chunks(); ++position) {
    const format::ChunkLayout::Place place = file.layout().locate(position);
    if (place.shape->parts > 0)
      ensure(file.read_ciphertext(position).parts.size() == place.shape->parts, "a chunk has its shape");
    else if (file.header().kind == format::FileKind::secret_key)
      ensure(file.read_secret().size() == file.header().parameters.shape().dimension, "a secret is whole");
    else
      file.verify(position);
  }
}

void decrypt_and_print(const format::ContainerReader& file) {
  const Table table =
      runtime::decrypt_table(key_for(file, format::FileKind::secret_key), file, {.unchecked = true}).table;
  csv::write_csv(table, [](std::string_view text) { ensure(is_utf8(text), "a table is printed in UTF-8"); });
}

void merge_alone(format::ContainerReader file) {
  std::vector<format::ContainerReader> files;
  files.push_back(std::move(file));
  os::OutputFile output("/dev/null");
  runtime::merge_tables(files, output, {.unchecked = true});
}

void square_first_column(format::ContainerReader file) {
  const format::ContainerReader key = key_for(file, format::FileKind::eval_key);
  const std::string text = fmt::format("square = `{0}` * `{0}` + 1", file.header().columns[0].spec.name);
  std::vector<engine::Input> inputs;
  inputs.push_back({"input", "", std::move(file)});
  os::OutputFile output("/dev/null");
  runtime::evaluate(language::parse("-e", text, language::Inputs::from_files), {}, key, inputs, output, {});
}

void check_file(const std::string& bytes) {
  const auto file = unless_refused([&] { return open_bytes(bytes); });
  if (!file) return;
  const format::Header& header = file->header();
  for (const StoredColumn& column : header.columns) check_column(column.spec);
  const std::string written = format::encode_header(header);
  ensure(format::encode_header(format::decode_header(format::kFormatVersion, header.kind, written, "copy")) ==
             written,
         "a header is the same once it is written and read again");

  const auto attempt = [&bytes](auto use) {
    return unless_refused([&] {
             use(open_bytes(bytes));
             return true;
           })
        .has_value();
  };
  if (!attempt(read_chunks) || !format::has_rows(header.kind) ||
      header.parameters.shape().dimension > kMostUsedDimension)
    return;
  attempt(merge_alone);
  if (header.kind != format::FileKind::table) return;
  attempt(decrypt_and_print);
  attempt(square_first_column);
}

}  // namespace

/// The input is tried as it is, and with its checksums mended. A real file, cut after its header's checksum,
/// is a good seed.
void check_container(std::string_view bytes) {
  spdlog::set_level(spdlog::level::off);
  with_threads(1, [bytes] {
    check_file(std::string(bytes));
    if (bytes.size() < kPreludeBytes + kPatternBytes) return;
    if (const auto mended = unless_refused([bytes] { return resealed(bytes); })) check_file(*mended);
  });
}

}  // namespace hetool::fuzz
