#include "runtime/keygen.h"

#include <algorithm>

#include "base/parallel.h"
#include "drivers/registry.h"
#include "os/key_folder.h"
#include "rlwe/rotation.h"
#include "runtime/memory_needs.h"
#include "runtime/upload.h"

namespace hetool::runtime {

format::KeyId generate_keys(const Parameters& parameters, const std::filesystem::path& folder, bool replace,
                            const engine::Options& options, const Passphrase& passphrase) {
  ensure(!parameters.crypto().parties, "no one makes a joint key alone");
  const os::KeyFolder claimed(folder, replace);
  const os::MemoryFit memory("keygen", keygen_memory(parameters, !passphrase.empty()));
  os::OutputFile secret_output(folder / os::kSecretKeyName, os::OutputFile::Access::owner_only);
  os::OutputFile public_output(folder / os::kPublicKeyName);
  os::OutputFile eval_output(folder / os::kEvalKeyName);
  format::KeyId key_id;
  std::copy_n(public_seed().begin(), key_id.size(), key_id.begin());
  const auto header_of = [&](format::FileKind kind) { return format::key_header(kind, parameters, key_id); };
  const auto secret_header = [&](format::FileKind kind) {
    format::Header header = header_of(kind);
    if (!passphrase.empty()) header.protection = KeyDerivation::with_fresh_salt();
    return header;
  };
  const format::ContainerWriter secret_file(secret_output, secret_header(format::FileKind::secret_key));
  const format::ContainerWriter public_file(public_output, header_of(format::FileKind::public_key));
  const format::ContainerWriter eval_file(eval_output, header_of(format::FileKind::eval_key));

  const std::unique_ptr<ring::Ring> ring = parameters.make_ring(*options.backend);
  const auto [secret, evaluation] = drivers::scheme_of(parameters).make_keys(*ring, parameters);
  const KeyLayout& layout = parameters.keys();
  const auto write_key = [&eval_file](const KeyPurpose& purpose, std::span<const rlwe::Ciphertext> rows) {
    parallel_for(rows.size(), [&](std::size_t row) {
      eval_file.write_ciphertext(eval_file.layout().position(purpose, row), rows[row]);
    });
  };

  secret_file.write_secret(secret, passphrase);
  public_file.write_ciphertext(0, evaluation.public_key);
  const std::vector<KeyPurpose> purposes = parameters.key_purposes();
  for (std::size_t index = 0; index < purposes.size(); ++index) {
    if (purposes[index].kind == KeyPurpose::Kind::encryption)
      write_key(purposes[index], {&evaluation.public_key, 1});
    if (purposes[index].kind == KeyPurpose::Kind::products)
      write_key(purposes[index], evaluation.relinearisation);
    const bool moves = purposes[index].kind == KeyPurpose::Kind::move;
    if (!moves && purposes[index].kind != KeyPurpose::Kind::rotation) continue;
    options.progress(static_cast<double>(index) / static_cast<double>(purposes.size()));
    write_key(purposes[index],
              rlwe::make_rotation_key(*ring, secret, parameters.crypto().sigma, purposes[index].exponent,
                                      moves ? layout.basis : layout.rotation_basis,
                                      moves ? layout.move_rows : layout.rotation_rows));
  }
  std::vector<os::OutputFile*> finished{&secret_output, &public_output, &eval_output};
  std::optional<os::OutputFile> upload_file;
  if (!parameters.spec().keys.transcipher.empty()) {
    upload_file.emplace(folder / os::kUploadKeyName, os::OutputFile::Access::owner_only);
    write_upload_key(parameters, *ring, secret, {*upload_file, secret_header(format::FileKind::upload_key)},
                     passphrase, eval_file);
    finished.push_back(&*upload_file);
  }
  options.progress(1);
  claimed.install(finished);
  return key_id;
}

}  // namespace hetool::runtime
