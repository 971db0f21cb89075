#pragma once

#include "drivers/exact/search/workloads.h"

namespace hetool::plan {

/// Makes a job strip the request's cipher first, from the input ports that `is_uploaded` marks. `columns` are
/// those of the upload, in order.
void put_behind_cipher(Job& job, const Request& request, const std::vector<bool>& is_uploaded,
                       const std::vector<ColumnSpec>& columns);

/// Refuses a request that has `--transcipher`, for this reason.
[[noreturn]] void refuse_cipher(const std::string& reason);

}  // namespace hetool::plan
