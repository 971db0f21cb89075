#pragma once

#include "engine/input.h"

/// What the slots that hold no row have, in the inputs of a job and in its result.
namespace hetool::runtime {

/// Ends the hint of a refusal that a mask may have caused.
constexpr const char* kMaskHint =
    "; a mask takes part of that, which keeps unused slots from showing the inputs, and eval --no-sharing "
    "leaves it out "
    "where one owner has them all";

[[nodiscard]] PaddingFacts padding_of(const io::ContainerReader& table, std::size_t column);

/// What a job gives its public columns and its uploads. The first row is harmless at no cost, but only beside
/// tables that have it too.
[[nodiscard]] Padding public_padding(const Binding& binding, const std::vector<Source>& sources,
                                     bool is_summary);

/// For a column of a table whose header has its rows.
[[nodiscard]] Padding stored_padding(const PaddingFacts& facts, const io::Header& table);

}  // namespace hetool::runtime
