#include "engine/key_file.h"

#include "base/parallel.h"

namespace hetool::runtime {

rlwe::EvaluationKey read_product_key(const io::ContainerReader& file) {
  rlwe::EvaluationKey key;
  key.relinearisation.resize(file.header().parameters.keys().product_rows.size());
  parallel_for(file.layout().first_rotation_chunk(), [&](std::size_t position) {
    (position == 0 ? key.public_key : key.relinearisation[position - 1]) = file.read_ciphertext(position);
  });
  return key;
}

rlwe::SwitchingKey read_rotation_key(const io::ContainerReader& file, std::size_t rotation,
                                     std::size_t rows) {
  const std::size_t first =
      file.layout().first_rotation_chunk() + rotation * file.header().parameters.keys().rotation_rows.size();
  rlwe::SwitchingKey key(rows);
  parallel_for(rows, [&](std::size_t row) { key[row] = file.read_ciphertext(first + row); });
  return key;
}

void verify_unused_keys(const io::ContainerReader& file, bool multiplies, std::size_t rotation_rows) {
  const std::size_t first = file.layout().first_rotation_chunk();
  const std::size_t rows = file.header().parameters.keys().rotation_rows.size();
  parallel_for(file.layout().first_upload_key_chunk(), [&](std::size_t position) {
    const bool is_used = position < first ? multiplies : (position - first) % rows < rotation_rows;
    if (!is_used) file.verify(position);
  });
}

void write_product_key(const io::ContainerWriter& file, const rlwe::EvaluationKey& key) {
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
