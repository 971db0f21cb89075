#include "language/finish/arranger.h"

#include <algorithm>
#include <numeric>
#include <ranges>
#include <tuple>
#include <utility>

#include "os/memory_limits.h"

namespace hetool::language {
namespace {

/// `to` has the first columns of `from`.
void append_rows(Table& to, const Table& from, const std::vector<std::size_t>& rows) {
  for (std::size_t column = 0; column < to.columns.size(); ++column)
    for (std::size_t bit = 0; bit < to.columns[column].planes.size(); ++bit) {
      os::watch_memory("holding the rows");
      to.columns[column].planes[bit].resize(plane_words(to.rows + rows.size()));
      for (std::size_t row = 0; row < rows.size(); ++row)
        store_bits(to.columns[column], to.rows + row, bit, 1,
                   from.columns[column].planes[bit][rows[row] / 64] >> rows[row] % 64);
    }
  to.rows += rows.size();
}

std::vector<std::size_t> rows_between(std::size_t first, std::size_t last) {
  std::vector<std::size_t> rows(last - std::min(first, last));
  std::iota(rows.begin(), rows.end(), first);
  return rows;
}

}  // namespace

void Arranger::add(const Table& rows) {
  std::vector<std::size_t> selected;
  for (std::size_t row = 0; row < rows.rows; ++row)
    if (!finish_->has_filter || Constant::of_cell(rows.columns.back(), row).value != 0)
      selected.push_back(row);
  append_rows(held_, rows, selected);
  if (!finish_->order.empty() && held_.rows > 2 * finish_->end()) sort(finish_->end());
}

void Arranger::sort(std::size_t kept_rows) {
  constexpr std::uint64_t kBytesForKey = 128;
  os::require_memory("ordering the rows", kBytesForKey * held_.rows);
  std::vector<std::size_t> rows = rows_between(0, held_.rows);
  for (const Ordering& key : std::views::reverse(finish_->order)) {
    std::vector<std::tuple<bool, mpq_class, std::size_t>> ranks;
    ranks.reserve(rows.size());
    for (const std::size_t row : rows) {
      const Constant value = Constant::of_cell(held_.columns[key.column], row);
      ranks.emplace_back((value.sort == Sort::missing) != key.missing_first,
                         value.size() * (key.descending ? -1 : 1), ranks.size());
    }
    std::ranges::sort(ranks);
    const std::vector<std::size_t> earlier = std::exchange(rows, {});
    for (const auto& rank : ranks) rows.push_back(earlier[std::get<2>(rank)]);
  }
  rows.resize(std::min(rows.size(), kept_rows));
  const Table unsorted = std::exchange(held_, blank_table(specs_of(held_.columns), 0));
  append_rows(held_, unsorted, rows);
}

Table Arranger::take(bool is_end) {
  std::vector<ColumnSpec> specs;
  specs.reserve(finish_->names.size());
  for (const std::string& name : finish_->names)
    specs.push_back({name, held_.columns[specs.size()].spec.type});
  Table answer = blank_table(specs, 0);
  if (!finish_->order.empty()) {
    if (!is_end) return answer;
    sort(finish_->end());
  }
  const auto among_held = [this](std::size_t row) {
    return std::min(row - std::min(row, passed_), held_.rows);
  };
  append_rows(answer, held_, rows_between(among_held(finish_->offset), among_held(finish_->end())));
  passed_ += held_.rows;
  held_ = blank_table(specs_of(held_.columns), 0);
  return answer;
}

}  // namespace hetool::language
