#pragma once

#include "compile/computation.h"
#include "engine/input.h"
#include "engine/options.h"
#include "language/finish/finishing.h"
#include "runtime/decrypt.h"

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

/// Makes a query that of the round which reads a state with these columns. False if it has no such round.
[[nodiscard]] bool move_to_round(language::Query& query, std::size_t round,
                                 const std::vector<ColumnSpec>& state);

/// `state` is what `opener` made of the result with this header. The key encrypts it.
void write_state(const format::ContainerReader& key, const Opener& opener, const format::Header& result,
                 const Decrypted& state, os::OutputFile& output);

/// What `write_state` sealed for this result. It refuses what has been changed since.
[[nodiscard]] language::Memo read_memo(const Opener& opener, const format::ContainerReader& result);

}  // namespace hetool::runtime
