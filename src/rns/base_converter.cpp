#include "rns/base_converter.h"

#include "rns/conversion_tables.h"

namespace hetool::rns {

BaseConverter BaseConverter::extension(const kernels::Backend& backend, const Basis& from, const Basis& to,
                                       const mpz_class& factor, Remainder remainder, std::size_t columns) {
  return BaseConverter(std::make_shared<Tables>(backend, from, from, to, factor, false, remainder, columns));
}

BaseConverter BaseConverter::rescaling(const kernels::Backend& backend, const Basis& from, const Basis& to,
                                       const mpz_class& factor, Remainder remainder, std::size_t columns) {
  return BaseConverter(std::make_shared<Tables>(
      backend, from, from.without(to), to, factor * to.without(from).product(), true, remainder, columns));
}

void BaseConverter::convert(std::span<const Word* const> in, std::span<Word* const> out,
                            std::size_t length) const {
  tables_->convert(in, out, length);
}

}  // namespace hetool::rns
