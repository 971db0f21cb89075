#include "engine/key_file.h"

#include "base/parallel.h"

namespace hetool::engine {

rlwe::SwitchingKey read_key(const format::ContainerReader& file, const KeyPurpose& purpose,
                            std::size_t rows) {
  rlwe::SwitchingKey key(rows);
  parallel_for(
      rows, [&](std::size_t row) { key[row] = file.read_ciphertext(file.layout().position(purpose, row)); });
  return key;
}

rlwe::EvaluationKey read_product_key(const format::ContainerReader& file) {
  return {std::move(read_key(file, {KeyPurpose::Kind::encryption}, 1)[0]),
          read_key(file, {KeyPurpose::Kind::products}, file.header().parameters.keys().product_rows.size())};
}

}  // namespace hetool::engine
