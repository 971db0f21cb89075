#pragma once

#include "compile/job.h"

/// What the slots that hold no row have, in the inputs of a job and in its result.
namespace hetool::compile {

[[nodiscard]] PaddingFacts padding_of(const format::ContainerReader& table, std::size_t column);

/// What a job gives its public columns and its uploads. The first row is harmless at no cost, but only beside
/// tables that have it too.
[[nodiscard]] Padding public_padding(const Job& job);

/// For a column of a table whose header has its rows.
[[nodiscard]] Padding stored_padding(const PaddingFacts& facts, const format::Header& table);

}  // namespace hetool::compile
