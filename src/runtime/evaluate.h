#pragma once

#include "compile/computation.h"
#include "engine/input.h"
#include "runtime/common.h"

namespace hetool::runtime {

/// Streams the batches through the computation. It refuses, before it reads any chunk, what would not
/// decrypt. The output's bytes depend only on the computation and the files. `kept` names columns to pass
/// through. Returns the output's header.
io::Header evaluate(const Computation& computation, const std::vector<std::string>& kept,
                    const io::ContainerReader& key, const std::vector<Input>& inputs, io::OutputFile& output,
                    const Options& options);

}  // namespace hetool::runtime
