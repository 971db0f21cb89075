#include "drivers/registry.h"

#include <algorithm>
#include <array>

#include "drivers/ckks/driver.h"
#include "drivers/exact/driver.h"
#include "search/chain.h"

namespace hetool::drivers {
namespace {

template <typename Predicate>
const Scheme& first_scheme(Predicate predicate) {
  const std::array schemes{&ckks::driver(), &exact::driver()};
  return *schemes.at(std::ranges::find_if(schemes, predicate) - schemes.begin());
}

}  // namespace

const Scheme& scheme_of(const Parameters& parameters) {
  return first_scheme(
      [&parameters](const Scheme* scheme) { return scheme->has_name(parameters.crypto().scheme); });
}

const Scheme& scheme_for(const search::Request& request) {
  const Range rows{request.most_rows(), request.most_rows()};
  const Word modulus = request.plain_modulus.value_or(search::kDefaultPlainModulus);
  const bool has_reals =
      (request.type && request.type->is_real()) ||
      std::ranges::any_of(request.columns, &ColumnType::is_real, &ColumnSpec::type) ||
      std::ranges::any_of(
          search::follow_chain(request, rows, modulus, request.precision.bits.has_value()).jobs,
          &compile::Job::has_reals);
  return first_scheme([&](const Scheme* scheme) { return scheme->suits(request, has_reals); });
}

const Scheme& scheme_for(const compile::Job& job) {
  return first_scheme([&job](const Scheme* scheme) { return scheme->suits({}, job.has_reals()); });
}

search::Choice search_parameters(const search::Request& request) {
  return scheme_for(request).search(request).choice();
}

}  // namespace hetool::drivers
