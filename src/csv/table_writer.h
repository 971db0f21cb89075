#pragma once

#include <functional>
#include <string_view>

#include "table/table.h"

namespace hetool::csv {

/// Takes text piece by piece.
using TextSink = std::function<void(std::string_view)>;

/// A header line, commas and LF.
void write_csv(const Table& table, const TextSink& sink);

/// An array with one object a row; every value is a string.
void write_json_rows(const Table& table, const TextSink& sink);

}  // namespace hetool::csv
