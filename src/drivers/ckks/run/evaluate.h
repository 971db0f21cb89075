#pragma once

#include "drivers/ckks/lower/lowering.h"
#include "runtime/evaluate.h"

namespace hetool::runtime::reals {

/// With functions that are just close enough for the precision.
[[nodiscard]] real::Circuit lower_within(const program::Analysis& analysis, real::Target target,
                                         const Precision& precision);

/// For `runtime::evaluate`, once that has checked the files against the key.
io::Header evaluate(const program::Program& program, const std::vector<std::string>& kept,
                    const io::ContainerReader& key, const std::vector<Input>& inputs, io::OutputFile& output,
                    const Options& options);

}  // namespace hetool::runtime::reals
