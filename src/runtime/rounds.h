#pragma once

#include "compile/computation.h"
#include "engine/input.h"
#include "engine/options.h"

/// Jobs that need the key's holder between their passes. What goes back is a state: an encrypted table of one
/// row.
namespace hetool::runtime {

/// The same in every round. It depends on the query, and on all the tables but the state.
[[nodiscard]] Digest identify_rounds(const compile::Computation& query,
                                     const std::vector<engine::Input>& inputs);

/// Makes the computation that of the state's round, and the state one of its inputs. It refuses that of
/// another job.
void continue_from(format::ContainerReader state, compile::Computation& computation,
                   std::vector<engine::Input>& inputs);

/// `state` is from language::finished, and `result` the header of what was decrypted for it.
void write_state(const format::ContainerReader& key, const format::Header& result, const Table& state,
                 os::OutputFile& output);

}  // namespace hetool::runtime
