#include <cmath>
#include <nlohmann/json.hpp>

#include "format/container.h"
#include "format/parameter_json.h"
#include "properties.h"
#include "targets.h"

namespace hetool::fuzz {

void check_parameters(std::string_view bytes) {
  const auto parameters = unless_refused([&] { return format::parse_parameters(bytes, "input.json"); });
  if (!parameters) return;
  const std::string written = format::parameters_to_json(*parameters).dump();
  ensure(format::parse_parameters(written, "copy.json").spec() == parameters->spec(),
         "parameters are the same once they are written and read again");
  ensure(parameters->slots() > 0 && std::isfinite(parameters->log2_key_modulus()), "parameters have a size");

  for (const ColumnSpec& input : parameters->schema().columns) {
    check_column(input);
    static_cast<void>(unless_refused([&] { return parameters->encoding_for(input, false); }));
  }
  const format::Header key = format::key_header(format::FileKind::eval_key, *parameters);
  ensure(format::container_bytes(key) > written.size(), "the keys of any parameters have a layout");
}

}  // namespace hetool::fuzz
