#include "runtime/keygen.h"

#include <algorithm>

#include "engine/key_file.h"
#include "os/key_folder.h"
#include "ring/catalogue.h"
#include "rlwe/rotation.h"
#include "rlwe/secret_spectrum.h"
#include "runtime/memory_needs.h"
#include "runtime/upload.h"
#include "schemes/exact/variants.h"

namespace hetool::runtime {
namespace {

exact::Keys make_keys(const ring::Ring& ring, const Parameters& parameters) {
  if (!parameters.is_real()) return exact::make_cipher(ring, parameters.setting())->make_keys();
  rns::SmallPoly secret = rlwe::draw_secret(ring, parameters.spec().secret, parameters.spec().sigma);
  const rlwe::SecretKey key(ring, secret, parameters.key_basis(), parameters.spec().sigma);
  return {std::move(secret), rlwe::make_evaluation_key(key, parameters.keys().product_rows)};
}

}  // namespace

io::KeyId generate_keys(const Parameters& parameters, const std::filesystem::path& folder, bool replace,
                        const Options& options, const Passphrase& passphrase) {
  const KeyFolder claimed(folder, replace);
  const MemoryFit memory("keygen", keygen_memory(parameters, !passphrase.empty()));
  std::array<io::OutputFile, 3> files{
      io::OutputFile(folder / kSecretKeyName, io::OutputFile::Access::owner_only),
      io::OutputFile(folder / kPublicKeyName), io::OutputFile(folder / kEvalKeyName)};
  io::KeyId key_id;
  std::copy_n(public_seed().begin(), key_id.size(), key_id.begin());
  const auto secret_header = [&](io::FileKind kind) {
    io::Header header{kind, parameters, key_id, public_seed()};
    if (!passphrase.empty()) header.protection = KeyDerivation::with_fresh_salt();
    return header;
  };
  const io::ContainerWriter secret_file(files[0], secret_header(io::FileKind::secret_key));
  const io::ContainerWriter public_file(files[1],
                                        {io::FileKind::public_key, parameters, key_id, public_seed()});
  const io::ContainerWriter eval_file(files[2], {io::FileKind::eval_key, parameters, key_id, public_seed()});

  const ParameterSpec& spec = parameters.spec();
  const std::unique_ptr<ring::Ring> ring =
      ring::make_ring(parameters.shape(), parameters.backend(*options.backend));
  const auto [secret, evaluation] = make_keys(*ring, parameters);
  const KeyLayout& layout = parameters.keys();

  secret_file.write_secret(secret, passphrase);
  public_file.write_ciphertext(0, evaluation.public_key);
  write_product_key(eval_file, evaluation);
  const std::vector<std::size_t>& rotations = layout.rotations;
  for (std::size_t index = 0; index < rotations.size(); ++index) {
    options.progress(static_cast<double>(index + 1) / static_cast<double>(rotations.size() + 1));
    write_rotation_key(eval_file, index,
                       rlwe::make_rotation_key(*ring, secret, spec.sigma, rotations[index],
                                               layout.rotation_basis, layout.rotation_rows));
  }
  std::vector<io::OutputFile*> finished;
  finished.reserve(files.size() + 1);
  for (io::OutputFile& file : files) finished.push_back(&file);
  std::optional<io::OutputFile> upload_file;
  if (!spec.transcipher.empty()) {
    upload_file.emplace(folder / kUploadKeyName, io::OutputFile::Access::owner_only);
    write_upload_key(parameters, *exact::make_cipher(*ring, parameters.setting()), secret,
                     {*upload_file, secret_header(io::FileKind::upload_key)}, passphrase, eval_file);
    finished.push_back(&*upload_file);
  }
  options.progress(1);
  claimed.install(finished);
  return key_id;
}

}  // namespace hetool::runtime
