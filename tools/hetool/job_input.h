#pragma once

#include "commands.h"
#include "compile/computation.h"
#include "engine/input.h"

/// From the arguments of `eval` or `approve` to a computation and its tables.
namespace hetool::cli {

struct OpenJob {
  compile::Computation computation;
  std::vector<engine::Input> inputs;
};

struct EncryptedJob : OpenJob {
  format::ContainerReader key;
};

/// All the files that it reads. It refuses a job with no circuit or no table.
[[nodiscard]] std::vector<std::string> paths_of(const EvalArguments& arguments, std::string_view command);
/// The modulus is that of the type `mod`.
[[nodiscard]] OpenJob open_in_clear(const EvalArguments& arguments, Word modulus);
[[nodiscard]] EncryptedJob open_encrypted(const EvalArguments& arguments, std::string_view command);

}  // namespace hetool::cli
