#pragma once

#include <memory>

#include "compile/job.h"
#include "compile/plan.h"
#include "drivers/ckks/lower/lowering.h"
#include "language/interpret/interpreter.h"

namespace hetool::ckks {

/// A query with its kept columns, and the means to compute its public values. The gates of all precisions
/// share it.
struct PublicSide {
  explicit PublicSide(const compile::Job& job);

  language::Analysis analysis;
  language::Interpreter interpreter;
  /// It points to the interpreter, and has no function bits yet.
  Target target;
};

/// A circuit, as the pipeline sees it. `side` is null before there are tables.
[[nodiscard]] std::shared_ptr<const compile::Gates> gates_of(Circuit circuit,
                                                             std::shared_ptr<PublicSide> side = {});

}  // namespace hetool::ckks
