#include "runtime/key_file.h"

#include "base/parallel.h"

namespace hetool::runtime {

bfv::EvaluationKey read_product_key(const io::ContainerReader& file) {
  bfv::EvaluationKey key;
  key.relinearisation.resize(file.header().parameters.setting().row_ends().size());
  parallel_for(file.layout().first_rotation_chunk(), [&](std::size_t position) {
    (position == 0 ? key.public_key : key.relinearisation[position - 1]) = file.read_ciphertext(position);
  });
  return key;
}

rlwe::SwitchingKey read_rotation_key(const io::ContainerReader& file, std::size_t rotation) {
  rlwe::SwitchingKey key(file.header().parameters.setting().rotation_row_ends().size());
  parallel_for(key.size(), [&](std::size_t row) {
    key[row] = file.read_ciphertext(file.layout().first_rotation_chunk() + rotation * key.size() + row);
  });
  return key;
}

void verify_unused_keys(const io::ContainerReader& file, bool multiplies, bool rotates) {
  parallel_for(file.layout().chunks(), [&](std::size_t position) {
    if (!(position < file.layout().first_rotation_chunk() ? multiplies : rotates)) file.verify(position);
  });
}

void write_product_key(const io::ContainerWriter& file, const bfv::EvaluationKey& key) {
  parallel_for(file.layout().first_rotation_chunk(), [&](std::size_t position) {
    file.write_ciphertext(position, position == 0 ? key.public_key : key.relinearisation[position - 1]);
  });
}

void write_rotation_key(const io::ContainerWriter& file, std::size_t rotation,
                        const rlwe::SwitchingKey& key) {
  parallel_for(key.size(), [&](std::size_t row) {
    file.write_ciphertext(file.layout().first_rotation_chunk() + rotation * key.size() + row, key[row]);
  });
}

}  // namespace hetool::runtime
