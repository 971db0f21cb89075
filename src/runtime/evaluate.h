#pragma once

#include <string>
#include <vector>

#include "compile/computation.h"
#include "engine/input.h"
#include "engine/options.h"

namespace hetool::runtime {

/// Streams the batches through the computation. It refuses, before it reads any chunk, what would not
/// decrypt. The output's bytes depend only on the computation and the files. `kept` names columns to pass
/// through. Returns the output's header.
format::Header evaluate(const compile::Computation& computation, const std::vector<std::string>& kept,
                        const format::ContainerReader& key, const std::vector<engine::Input>& inputs,
                        os::OutputFile& output, const engine::Options& options);

}  // namespace hetool::runtime
