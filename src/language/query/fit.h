#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "table/column.h"

namespace hetool::language {

/// A fit that has not converged by then is refused.
constexpr std::size_t kMaxFitRounds = 40;

/// A series for the logistic function. Each round takes the cheapest that is good enough for its weights.
struct Rung {
  /// It holds for scores up to this size, and is within 2^-bits there.
  int reach = 0;
  int bits = 0;

  /// The weights are those of columns that lie in [-1, 1]. They may cancel, and so be larger than any score.
  [[nodiscard]] constexpr int largest_weight() const { return 16 * reach; }
  [[nodiscard]] ColumnType weight_type() const {
    return ColumnType::real({-largest_weight()}, {largest_weight()});
  }
};

/// They take 7, 9, 10 and 10 levels. The last is no series, and serves only in the clear.
constexpr std::array kRungs{Rung{32, 17}, Rung{96, 23}, Rung{160, 28}, Rung{256, 17}, Rung{1000000, 60}};
constexpr std::size_t kClearRung = kRungs.size() - 1;

/// What `decrypt` needs to fit a model to the cells of a result.
///
/// The variables are the constant 1, the features and the label, each mapped to [-1, 1]. The first round
/// opens the mean product of each pair of them but the first, row by row of the lower triangle; a logistic
/// fit adds the label's third and fourth moments. A later round has t = tanh(score / 2) times each variable
/// but the label. It opens their means, and then their mean products.
struct Fit {
  /// A value is centre + radius x, for an x in [-1, 1].
  struct Scaling {
    double centre = 0;
    double radius = 1;
  };

  bool is_logistic = false;
  double ridge = 0;
  bool standard_errors = false;
  std::size_t rows = 1;
  /// The features, and then the label.
  std::vector<Scaling> columns;
  std::size_t rung = 0;
  /// Every slot holds one of the rows, so a bound on their scores holds for all.
  bool has_only_rows = false;

  /// The intercept counts.
  [[nodiscard]] std::size_t weights() const { return columns.size(); }
  [[nodiscard]] std::size_t cells(std::size_t round) const {
    return weights() * (weights() + 3) / 2 + (is_logistic && round == 0 ? 2 : 0);
  }
};

}  // namespace hetool::language
