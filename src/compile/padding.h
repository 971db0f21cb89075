#pragma once

#include "format/container.h"

/// What the slots that hold no row have, in the inputs of a job and in its result.
namespace hetool::compile {

[[nodiscard]] PaddingFacts padding_of(const format::ContainerReader& table, std::size_t column);

/// For a column of a table whose header has its rows.
[[nodiscard]] Padding stored_padding(const PaddingFacts& facts, const format::Header& table);

}  // namespace hetool::compile
