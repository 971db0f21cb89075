#include "language/finish/finishing.h"

#include <algorithm>
#include <numeric>

#include "language/analysis/expression.h"
#include "language/finish/arranger.h"
#include "language/finish/fitting.h"
#include "language/finish/formula_finisher.h"
#include "language/functions/sorts.h"

namespace hetool::language {
namespace {

/// Every operand is a constant, so the graph folds each column to its value.
class GroupFinisher final : ExpressionEvaluator {
 public:
  GroupFinisher(Graph& graph, std::vector<Constant> keys, std::vector<Constant> opened)
      : ExpressionEvaluator(graph, 0), keys_(std::move(keys)), opened_(std::move(opened)) {}

  [[nodiscard]] Constant value_of(const Expression& column) {
    const Value value = evaluate(column);
    const std::optional<Constant> constant = value.real ? std::nullopt : Sorts(graph_).folded(value);
    if (!constant) throw graph_.error("this has no exact value", "");
    return *constant;
  }

 private:
  [[nodiscard]] bool defines(const std::string& /*name*/) const override { return true; }

  Value look_up(const Expression& name) override {
    return Sorts(graph_).constant(name.kind == Expression::Kind::name ? keys_.at(std::stoul(name.name))
                                                                      : opened_.at(name.aggregate));
  }

  std::vector<Constant> keys_;
  std::vector<Constant> opened_;
};

using Cells = std::span<const mpz_class>;

/// Where a rank falls among some counts, and the rank that remains there. A rank of 0 stands for no rows.
struct Standing {
  mpz_class position;
  mpz_class rank;
};

Standing standing_in(const Opened& opened, Cells cells) {
  Standing standing;
  if (opened.found_bits > 0) {
    standing = {cells[cells.size() - 2] << opened.digit_bits, cells.back()};
    cells = cells.first(cells.size() - 2);
  } else if (const mpz_class rows = std::accumulate(cells.begin(), cells.end(), mpz_class()); rows > 0) {
    const mpq_class share = opened.share * rows;
    mpz_cdiv_q(standing.rank.get_mpz_t(), share.get_num_mpz_t(), share.get_den_mpz_t());
    standing.rank = std::clamp<mpz_class>(standing.rank, 1, rows);
    if (opened.descending) standing.rank = rows + 1 - standing.rank;
  }
  for (std::size_t at = 0; at + 1 < cells.size() && standing.rank > cells[at]; ++at, ++standing.position)
    standing.rank -= cells[at];
  return standing;
}

Constant opened_value(const Opened& opened, Cells cells) {
  const auto units = [&opened](const mpz_class& count) {
    return Constant{opened.unit.sort, opened.unit.scale, opened.unit.value * count};
  };
  if (opened.kind == Opened::Kind::distinct) return units(std::ssize(cells) - std::ranges::count(cells, 0));
  if (opened.kind != Opened::Kind::rank) return units(cells[0]);
  const auto [position, rank] = standing_in(opened, cells);
  if (rank <= 0) return {};
  return opened.buckets.empty() ? units(opened.lowest + position) : opened.buckets.at(position.get_ui());
}

Cells cells_of(const Opened& opened, Cells all, std::size_t group) {
  return all.subspan(opened.first_cell + group * opened.width, opened.width);
}

std::vector<Constant> finish_group(const Query& query, const Finish& finish, std::size_t group,
                                   std::vector<Constant> opened) {
  std::vector<Constant> keys(finish.keys.size());
  for (std::size_t key = keys.size(); key-- > 0; group /= finish.keys[key].size())
    keys[key] = finish.keys[key][group % finish.keys[key].size()];
  Graph graph(query, {1, 1});
  GroupFinisher finisher(graph, std::move(keys), std::move(opened));
  std::vector<Constant> row;
  row.reserve(finish.columns.size());
  for (const Expression& column : finish.columns) row.push_back(finisher.value_of(column));
  return row;
}

Table summary_of(const Query& query, const Finish& finish, Cells cells) {
  std::vector<std::vector<Constant>> columns(finish.columns.size());
  for (std::size_t group = 0; group < finish.groups(); ++group) {
    std::vector<Constant> opened;
    opened.reserve(finish.opens.size());
    for (const Opened& own : finish.opens) opened.push_back(opened_value(own, cells_of(own, cells, group)));
    std::vector<Constant> row = finish_group(query, finish, group, std::move(opened));
    for (std::size_t index = 0; index < row.size(); ++index) columns[index].push_back(std::move(row[index]));
  }
  Table table{finish.groups()};
  for (const std::vector<Constant>& values : columns) table.columns.push_back(column_of("", values));
  return table;
}

Table next_state(const Finish& finish, Cells cells) {
  Table state{1};
  const auto add = [&state](const ColumnSpec& spec, const mpz_class& value) {
    store_bits(state.columns.emplace_back(std::move(blank_table({spec}, 1).columns[0])), 0, 0, spec.type.bits,
               low_bits(value));
  };
  for (std::size_t index = 0; index < finish.opens.size(); ++index) {
    const Opened& opened = finish.opens[index];
    for (std::size_t group = 0; opened.width > 0 && group < finish.groups(); ++group) {
      const auto [position, rank] = standing_in(opened, cells_of(opened, cells, group));
      add(Finish::found_column(index, group, opened.found_bits + opened.digit_bits), position);
      add(finish.rank_column(index, group), rank);
    }
  }
  return state;
}

Table arranged(const Table& table, const Finish& finish) {
  Arranger arranger(finish, specs_of(table.columns));
  arranger.add(table);
  return arranger.take(true);
}

}  // namespace

void require_fit(const Finish& finish, const std::vector<ColumnSpec>& columns, std::size_t rows,
                 const std::string& origin) {
  const bool has_cells = std::ranges::all_of(
      finish.opens, [&](const Opened& own) { return own.first_cell + own.width * finish.groups() <= rows; });
  const auto is_fit = [&finish](const ColumnSpec& column) {
    if (column.type.is_real()) return !finish.cells.empty();
    return !finish.fit && (!finish.is_summary || column.type.is_integer());
  };
  if (columns.size() != (finish.is_summary ? 1 : finish.opens.size()) || !has_cells ||
      (finish.is_summary && rows > kMaxCells) || finish.cells.size() > rows ||
      !std::ranges::all_of(columns, is_fit))
    throw Error(ExitCode::bad_input, origin + ": is damaged: its finishing step does not fit its columns",
                "compute it again");
}

Finished finished(const Opening& opened, const Finish& finish, const std::string& origin) {
  if (finish.formula) return finish_formula(opened, finish, origin);
  if (finish.fit) return finish_fit(opened, finish, origin);
  if (!finish.is_summary) return {arranged(opened.table, finish)};
  std::vector<mpz_class> cells;
  while (cells.size() < opened.table.rows)
    cells.push_back(Constant::of_cell(opened.table.columns[0], cells.size()).value.get_num());
  if (!finish.is_last_round()) return {next_state(finish, cells), true};
  return {arranged(summary_of({.origin = origin, .finish = Finish{}}, finish, cells), finish)};
}

void try_finish(const Query& query, const Finish& finish) {
  std::vector<Constant> opened;
  opened.reserve(finish.opens.size());
  for (const Opened& own : finish.opens)
    opened.push_back(
        own.kind != Opened::Kind::rank ? Constant{own.unit.sort, own.unit.scale,
                                                  own.unit.value * (own.kind == Opened::Kind::sum ? 0 : 2)}
        : own.buckets.empty()          ? Constant{own.unit.sort, own.unit.scale, own.unit.value * own.lowest}
                                       : own.buckets[0]);
  static_cast<void>(finish_group(query, finish, 0, std::move(opened)));
}

}  // namespace hetool::language
