#include "format/container.h"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "drivers/exact/search/workloads.h"
#include "drivers/registry.h"
#include "format/parameter_json.h"
#include "ring/samplers.h"
#include "support/catch.h"
#include "support/circuits.h"
#include "support/polys.h"
#include "support/refusal.h"
#include "support/scratch_folder.h"

using namespace hetool;

namespace {

const Parameters& small_parameters() {
  static const Parameters parameters = drivers::search_parameters({{exact::squarings(4)}}).parameters;
  return parameters;
}

/// Two batches of a full column and a seeded one, whose limbs are no prefix of the chain.
struct SampleFile {
  explicit SampleFile(test::Fill fill = test::Fill::random) {
    const Parameters& parameters = small_parameters();
    const std::size_t dimension = parameters.shape().dimension;
    format::Header header{format::FileKind::table,
                          parameters,
                          {1},
                          public_seed(),
                          {{parameters.slots() + 1}, parameters.slots()}};
    header.columns.push_back({test::bits_column("a", 2), parameters.chain(), 3});
    header.columns.push_back({test::bits_column("b"), parameters.chain().slice(1, 1), 2, true});
    os::OutputFile output(path);
    const format::ContainerWriter writer(output, header);
    test::Random random(1);
    for (std::uint64_t position = 0; position < writer.layout().chunks(); ++position) {
      const format::ChunkShape& shape = *writer.layout().locate(position).shape;
      rlwe::Ciphertext& ciphertext = ciphertexts.emplace_back();
      while (ciphertext.parts.size() < shape.parts)
        ciphertext.parts.push_back(test::draw_poly(shape.limbs, dimension, fill, random));
      if (shape.seeded)
        ciphertext.parts.back() =
            ring::expand_uniform(ciphertext.seed.emplace(public_seed()), shape.limbs, dimension);
      writer.write_ciphertext(position, ciphertext);
    }
    output.commit();
    bytes = test::read_file(path);
    first_chunk = bytes.size() - writer.layout().bytes();
    chunk_bytes = writer.layout().locate(1).offset;
    CHECK(bytes.size() == format::container_bytes(header));
  }

  [[nodiscard]] test::Refusal refusal_of(const std::string& altered) const {
    test::write_file(path, altered);
    return test::refusal_of([&] {
      const format::ContainerReader reader{os::InputFile(path)};
      for (std::uint64_t position = 0; position < reader.layout().chunks(); ++position)
        static_cast<void>(reader.read_ciphertext(position));
    });
  }

  test::ScratchFolder folder;
  std::string path = folder / "table";
  std::vector<rlwe::Ciphertext> ciphertexts;
  std::string bytes;
  std::size_t first_chunk = 0;
  std::size_t chunk_bytes = 0;
};

}  // namespace

TEST_CASE("ciphertexts of any shape come back as they were written") {
  for (const test::Fill fill : test::kFills) {
    const SampleFile sample(fill);
    const format::ContainerReader reader{os::InputFile(sample.path)};
    CHECK(reader.header().parameters.spec() == small_parameters().spec());
    REQUIRE(reader.layout().chunks() == 6);
    for (std::uint64_t position = 0; position < 6; ++position)
      CHECK(std::ranges::equal(reader.read_ciphertext(position).parts, sample.ciphertexts[position].parts,
                               test::same_residues));
  }
}

TEST_CASE("any truncation, flipped bit or misplaced chunk is refused") {
  const SampleFile sample;
  test::Random random(2);
  for (int trial = 0; trial < 300; ++trial) {
    const std::size_t at =
        trial < 48 ? trial / 2 : random() % (trial < 200 ? sample.first_chunk + 16 : sample.bytes.size());
    CAPTURE(at);
    std::string altered = sample.bytes;
    altered[at] = static_cast<char>(altered[at] ^ 1 << random() % 8);
    CHECK(sample.refusal_of(trial % 2 == 0 ? altered : sample.bytes.substr(0, at)).code ==
          ExitCode::bad_input);
  }
  CHECK(sample.refusal_of(sample.bytes + "x").mentions("goes on past"));

  const auto with_first_chunk = [&](const std::string& from, std::size_t offset) {
    return std::string(sample.bytes)
        .replace(sample.first_chunk, sample.chunk_bytes, from, offset, sample.chunk_bytes);
  };
  CHECK(sample.refusal_of(with_first_chunk(sample.bytes, sample.first_chunk + sample.chunk_bytes))
            .mentions("out of place"));
  CHECK(sample.refusal_of(with_first_chunk(SampleFile().bytes, sample.first_chunk)).mentions("checksum"));
  CHECK(sample.refusal_of(std::string(sample.bytes).replace(8, 1, "\x03"))
            .mentions("version 3, but this hetool reads"));
}

TEST_CASE("a header that is wrong under a right checksum is still refused") {
  const SampleFile sample;
  const std::size_t header_end = sample.first_chunk - sizeof(Digest);
  for (std::size_t at = 12; at<header_end; at += at> 40 && at + 200 < header_end ? 7 : 1) {
    CAPTURE(at);
    std::string altered = sample.bytes;
    altered[at] = static_cast<char>(~altered[at]);
    const Digest digest =
        Hasher().add_bytes({reinterpret_cast<const std::uint8_t*>(altered.data()), header_end}).finish();
    std::memcpy(&altered[header_end], digest.data(), digest.size());
    CHECK(sample.refusal_of(altered).code == ExitCode::bad_input);
  }
}

TEST_CASE("an output appears only when it is committed") {
  const test::ScratchFolder folder;
  const std::string path = folder / "out";
  test::write_file(path, "old");
  os::OutputFile(path).append("abandoned");
  CHECK(test::read_file(path) == "old");
  CHECK(folder.entries() == 1);

  std::filesystem::create_symlink("out", folder / "link");
  os::OutputFile output(folder / "link", os::OutputFile::Access::owner_only);
  output.append("new");
  output.commit();
  CHECK(test::read_file(path) == "new");
  CHECK(std::filesystem::status(path).permissions() == std::filesystem::perms{0600});
  CHECK(folder.entries() == 2);
}

TEST_CASE("parameter files are validated in full") {
  const format::Json valid = format::parameters_to_json(small_parameters());
  CHECK(format::parse_parameters(valid.dump(), "p.json").spec() == small_parameters().spec());

  const std::string prime = valid["moduli"][0];
  const std::string composite =
      std::to_string(small_parameters().shape().prime_step * small_parameters().shape().prime_step * 2 + 1 +
                     3 * small_parameters().shape().prime_step);
  const std::vector<std::pair<std::string, format::Json>> edits{{"scheme", "tfhe"},
                                                                {"cyclotomic_index", 7},
                                                                {"cyclotomic_index", -1},
                                                                {"ring_dimension", 1024},
                                                                {"slots", "many"},
                                                                {"sigma", 0},
                                                                {"depth", 100000},
                                                                {"secret", "dense"},
                                                                {"secret", "sparse:100000"},
                                                                {"basis", "power"},
                                                                {"key_row_primes", 0},
                                                                {"log2_qp", "big"},
                                                                {"sizes", {{"eval_key", -1}}},
                                                                {"security", 128},
                                                                {"plain_moduli", {"4"}},
                                                                {"plain_moduli", {"2", "3"}},
                                                                {"plain_moduli", format::Json::array()},
                                                                {"moduli", format::Json::array()},
                                                                {"moduli", {12345}},
                                                                {"moduli", {composite}},
                                                                {"moduli", {"1048573"}},
                                                                {"moduli", {"2305843009213693951"}},
                                                                {"moduli", {"1e3"}},
                                                                {"special_moduli", {prime}},
                                                                {"inputs", {{{"name", "x"}, {"type", "u0"}}}},
                                                                {"settings", 3}};
  for (const auto& edit : edits) {
    format::Json edited = valid;
    edited[edit.first] = edit.second;
    const test::Refusal refusal =
        test::refusal_of([&] { return format::parse_parameters(edited.dump(), "p.json"); });
    CAPTURE(edit.second.dump(), refusal.text);
    CHECK((refusal.code == ExitCode::bad_input && refusal.mentions("p.json: \"" + edit.first)));
  }
  for (const std::string& text :
       {std::string(), std::string("[]"), "{\"sigma\": 9, " + valid.dump().substr(1),
        std::string("{\"a\": 1e999}"), std::string(100000, '[')})
    CHECK(test::refusal_of([&] { return format::parse_parameters(text, "p.json"); }).code ==
          ExitCode::bad_input);
}
