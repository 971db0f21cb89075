#include "runtime/keygen.h"

#include <algorithm>

#include "ring/catalogue.h"
#include "rlwe/rotation.h"
#include "rlwe/secret_spectrum.h"
#include "runtime/key_file.h"
#include "runtime/upload.h"
#include "schemes/variants.h"

namespace hetool::runtime {
namespace {

namespace fs = std::filesystem;

constexpr std::array<const char*, 4> kKeyNames{"secret.key", "public.key", "eval.key", "upload.key"};

/// Holds the folder against another keygen, and removes it again if it is new and stays empty.
class KeyFolder {
 public:
  explicit KeyFolder(fs::path path) : path_(std::move(path)) {
    std::error_code failure;
    is_new_ = fs::create_directories(path_, failure);
    if (failure)
      throw Error(ExitCode::system_failure,
                  path_.string() + ": cannot create the folder: " + failure.message());
    lock_ = io::lock_folder(path_);
  }
  KeyFolder(const KeyFolder&) = delete;
  KeyFolder& operator=(const KeyFolder&) = delete;
  ~KeyFolder() {
    std::error_code not_empty;
    if (is_new_) fs::remove(path_, not_empty);
  }

  void check_targets(bool replace) const {
    for (const char* name : kKeyNames) {
      const fs::path target = path_ / name;
      if (!fs::exists(target)) continue;
      if (!fs::is_regular_file(target))
        throw Error(ExitCode::bad_input, target.string() + " is not a regular file", "choose another folder");
      if (!replace)
        throw Error(ExitCode::bad_input, target.string() + " exists already",
                    "choose another folder, or pass --force and lose all that is encrypted under these keys");
    }
  }

 private:
  fs::path path_;
  bool is_new_ = false;
  io::Descriptor lock_;
};

exact::Keys make_keys(const ring::Ring& ring, const Parameters& parameters) {
  if (!parameters.is_real()) return exact::make_cipher(ring, parameters.setting())->make_keys();
  rns::SmallPoly secret = rlwe::draw_secret(ring, parameters.spec().secret, parameters.spec().sigma);
  const rlwe::SecretKey key(ring, secret, parameters.key_basis(), parameters.spec().sigma);
  return {std::move(secret), rlwe::make_evaluation_key(key, parameters.keys().product_rows)};
}

}  // namespace

io::KeyId generate_keys(const Parameters& parameters, const fs::path& folder, bool replace,
                        const Options& options, const Passphrase& passphrase) {
  const KeyFolder claimed(folder);
  claimed.check_targets(replace);
  std::array<io::OutputFile, 3> files{
      io::OutputFile(folder / kKeyNames[0], io::OutputFile::Access::owner_only),
      io::OutputFile(folder / kKeyNames[1]), io::OutputFile(folder / kKeyNames[2])};
  io::KeyId key_id;
  std::copy_n(public_seed().begin(), key_id.size(), key_id.begin());
  io::Header secret_header{io::FileKind::secret_key, parameters, key_id, public_seed()};
  if (!passphrase.empty()) secret_header.protection = KeyDerivation::with_fresh_salt();
  const io::ContainerWriter secret_file(files[0], secret_header);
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
  std::optional<io::OutputFile> upload_file;
  if (!spec.transcipher.empty()) {
    upload_file.emplace(folder / kKeyNames[3], io::OutputFile::Access::owner_only);
    write_upload_key(parameters, *exact::make_cipher(*ring, parameters.setting()), secret,
                     {*upload_file, {io::FileKind::upload_key, parameters, key_id, public_seed()}},
                     eval_file);
    upload_file->flush();
  }
  options.progress(1);
  // Data is lost with its key, so no key takes its name until all are on the disk.
  for (const io::OutputFile& file : files) file.flush();
  for (io::OutputFile& file : files) file.commit();
  // What an older one encrypts could no longer be evaluated.
  if (upload_file)
    upload_file->commit();
  else
    fs::remove(folder / kKeyNames[3]);
  return key_id;
}

}  // namespace hetool::runtime
