#include "runtime/encryptability.h"

#include <fmt/format.h>

#include <algorithm>

#include "drivers/ckks/run/evaluate.h"
#include "drivers/exact/lower/lowering.h"
#include "language/interpret/real_cells.h"
#include "os/memory_limits.h"

namespace hetool::runtime {
namespace {

/// What the most gates may take.
constexpr std::uint64_t kLoweringBytes = std::uint64_t{1} << 30;

std::vector<Source> as_if_encrypted(const std::vector<Input>& inputs, bool has_reals) {
  std::vector<Source> sources = sources_with_constants(inputs);
  for (std::size_t index = 0; index < sources.size(); ++index)
    for (program::InputColumn& column :
         inputs[index].is_public ? std::span<program::InputColumn>() : sources[index].columns) {
      const ColumnType& type = column.spec.type;
      column = {column.spec, has_reals && type.words.size() > 2 ? Encoding{Form::indicators}
                                                                : Encoding::usual(type, false)};
    }
  return sources;
}

}  // namespace

std::optional<Error> problem_under_encryption(const program::Analysis& in_clear,
                                              const std::vector<std::string>& kept,
                                              const std::vector<Input>& inputs, Word modulus) try {
  if (io::spare_memory() < kLoweringBytes) return std::nullopt;
  const program::Program& program = in_clear.graph.program();
  auto [binding, analysis] =
      bind_program(program, kept, as_if_encrypted(inputs, in_clear.has_reals()), modulus);
  if (!analysis.has_reals()) {
    // A column that lacks its bits would just be encrypted with them.
    static_cast<void>(program::lower(analysis, {}));
    return std::nullopt;
  }
  analysis.adopt_public_integers();
  real::Interpreter interpreter(analysis, clear_columns(inputs, binding.inputs), binding.rows);
  const std::size_t depth =
      reals::lower_within(analysis,
                          {.scalar = [&interpreter](real::Id id) { return interpreter.scalar(id); }}, {})
          .depth();
  if (depth < kMaxKeyPrimes) return std::nullopt;
  return Error(ExitCode::bad_input,
               fmt::format("{} has a depth of {}, which no parameters reach", program.origin, depth),
               "ask for fewer products in a row, or narrower ranges");
} catch (const Error& error) {
  return error;
}

}  // namespace hetool::runtime
