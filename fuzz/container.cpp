#include "format/container.h"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include <cstring>

#include "base/parallel.h"
#include "csv/table_writer.h"
#include "properties.h"
#include "runtime/decrypt.h"
#include "runtime/evaluate.h"
#include "runtime/merge.h"
#include "runtime/shards.h"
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

io::ContainerReader open_bytes(std::string_view bytes) {
  const io::Descriptor file = io::Descriptor::scratch();
  file.write(io::bytes_of(bytes.data(), bytes.size()));
  return io::ContainerReader(io::InputFile(fmt::format("/proc/self/fd/{}", file.number())));
}

void append_digest(std::string& file, std::string_view context, std::size_t from) {
  const Digest digest = Hasher()
                            .add_bytes(io::bytes_of(context.data(), context.size()))
                            .add_bytes(io::bytes_of(&file[from], file.size() - from))
                            .finish();
  file.append(digest.begin(), digest.end());
}

/// A header's bytes, followed by the chunks that it announces: each is `pattern` over and over, with a right
/// checksum. A file that would be large is left cut short.
std::string with_chunks(std::string file, const io::Header& header, std::string_view pattern) {
  const io::ChunkLayout layout(header);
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
  if (kind < 1 || kind > io::kFileKinds) return file;
  const auto version = static_cast<std::uint8_t>(file[kVersionOffset]);
  return with_chunks(file, io::decode_header(version, static_cast<io::FileKind>(kind), body, "input"),
                     bytes.substr(bytes.size() - kPatternBytes));
}

/// A key of zeros that the file takes for its own.
io::ContainerReader key_for(const io::ContainerReader& file, io::FileKind kind) {
  const io::Header header{kind, file.header().parameters, file.header().key_id};
  return open_bytes(with_chunks(io::seal(header), header, std::string(kPatternBytes, '\0')));
}

void read_chunks(const io::ContainerReader& file) {
  for (std::uint64_t position = 0; position < file.layout().chunks(); ++position) {
    const io::ChunkLayout::Place place = file.layout().locate(position);
    if (place.shape->parts > 0)
      ensure(file.read_ciphertext(position).parts.size() == place.shape->parts, "a chunk has its shape");
    else if (file.header().kind == io::FileKind::secret_key)
      ensure(file.read_secret().size() == file.header().parameters.shape().dimension, "a secret is whole");
    else
      file.verify(position);
  }
}

void decrypt_and_print(const io::ContainerReader& file) {
  const Table table =
      runtime::decrypt_table(key_for(file, io::FileKind::secret_key), file, {.unchecked = true}).table;
  write_csv(table, [](std::string_view text) { ensure(is_utf8(text), "a table is printed in UTF-8"); });
}

void merge_alone(io::ContainerReader file) {
  const bool joins = file.header().kind == io::FileKind::shard;
  std::vector<io::ContainerReader> files;
  files.push_back(std::move(file));
  io::OutputFile output("/dev/null");
  (joins ? runtime::join_shards : runtime::stack_tables)(files, output, {.unchecked = true});
}

void square_first_column(io::ContainerReader file) {
  const io::ContainerReader key = key_for(file, io::FileKind::eval_key);
  const std::string text = fmt::format("square = `{0}` * `{0}` + 1", file.header().columns[0].spec.name);
  std::vector<runtime::Input> inputs;
  inputs.push_back({"input", "", std::move(file)});
  io::OutputFile output("/dev/null");
  runtime::evaluate(program::parse("-e", text, program::Inputs::from_files), {}, key, inputs, output, {});
}

void check_file(const std::string& bytes) {
  const auto file = unless_refused([&] { return open_bytes(bytes); });
  if (!file) return;
  const io::Header& header = file->header();
  for (const io::StoredColumn& column : header.columns) check_column(column.spec);
  const std::string written = io::encode_header(header);
  ensure(io::encode_header(io::decode_header(io::format_version_of(header), header.kind, written, "copy")) ==
             written,
         "a header is the same once it is written and read again");

  const auto attempt = [&bytes](auto use) {
    return unless_refused([&] {
             use(open_bytes(bytes));
             return true;
           })
        .has_value();
  };
  if (!attempt(read_chunks) || !io::has_rows(header.kind) ||
      header.parameters.shape().dimension > kMostUsedDimension)
    return;
  attempt(merge_alone);
  if (header.kind != io::FileKind::table) return;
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
