#include "compile/binding.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/log.h"
#include "compile/padding.h"

namespace hetool::compile {
namespace {

constexpr std::size_t kLongestList = 200;

std::string full_name(const Source& source, const ColumnSpec& column) {
  return source.label.empty() ? column.name : source.label + "." + column.name;
}

std::vector<ColumnRef> matching_columns(const std::string& name, const std::vector<Source>& sources) {
  std::vector<ColumnRef> matches;
  for (std::size_t source = 0; source < sources.size(); ++source)
    for (std::size_t column = 0; column < sources[source].columns.size(); ++column) {
      const ColumnSpec& spec = sources[source].columns[column].spec;
      if (names_match(name, spec.name) || names_match(name, full_name(sources[source], spec)))
        matches.push_back({source, column});
    }
  return matches;
}

ColumnRef find_column(const std::string& name, const std::vector<Source>& sources, const std::string& user) {
  const std::vector<ColumnRef> matches = matching_columns(name, sources);
  if (matches.size() == 1) return matches[0];
  if (matches.size() > 1)
    throw Error(
        ExitCode::bad_input,
        fmt::format("{} takes one column \"{}\", but {} and {} both have it", user, name,
                    sources[matches[0].source].file, sources[matches[1].source].file),
        fmt::format("give each column once. To put the rows together, use hetool merge; to tell the files "
                    "apart, give them as a=FILE and b=FILE, and write a.{0} and b.{0}",
                    name));
  std::string offered;
  for (const Source& source : sources)
    for (const language::InputColumn& column : source.columns)
      if (offered.size() < kLongestList)
        offered += fmt::format("{}\"{}\"", offered.empty() ? "" : ", ", full_name(source, column.spec));
  throw Error(ExitCode::bad_input,
              fmt::format("{} needs a column \"{}\", but the inputs have only {}", user, name, offered),
              "add the table that holds it");
}

void require_pair(const Source& a, const Source& b) {
  if (a.rows_skipped || b.rows_skipped)
    throw Error(ExitCode::bad_input,
                fmt::format("{} and {} cannot be paired: rows of {} were dropped, by --skip-missing or for "
                            "holding only separators",
                            a.file, b.file, b.rows_skipped ? b.file : a.file),
                "put the columns in one table, or fill in the missing cells");
  if (a.rows != b.rows)
    throw Error(ExitCode::bad_input,
                fmt::format("{} has {} rows, but {} has {}", a.file, a.rows, b.file, b.rows),
                "tables must have the same number of rows, or one row to pair with all");
  if (!a.segments.empty() && !b.segments.empty() && a.segments != b.segments)
    throw Error(
        ExitCode::bad_input,
        fmt::format("{} and {} cannot be paired: they were stacked from tables of different lengths", a.file,
                    b.file),
        "stack both from parts with the same row counts, or run eval on each part and stack the results");
}

void pair_rows(Binding& binding, std::set<std::size_t> used, const std::vector<Source>& sources) {
  // Where the columns that are read leave the rows open, all tables count. Otherwise count() and sum() would
  // change with the other outputs of a program.
  const bool reads_nothing = used.empty();
  if (std::ranges::all_of(used, [&](std::size_t index) { return sources[index].pairs_with_every_row(); }))
    for (std::size_t index = 0; index < sources.size(); ++index)
      if (reads_nothing || !sources[index].pairs_with_every_row()) used.insert(index);
  const Source* leader = nullptr;
  for (const std::size_t index : used) {
    const Source& source = sources[index];
    if (source.pairs_with_every_row()) continue;
    if (leader != nullptr) require_pair(*leader, source);
    if (leader == nullptr || leader->segments.empty()) leader = &source;
  }
  if (leader != nullptr) {
    binding.rows = leader->rows;
    binding.rows_skipped = leader->rows_skipped;
    binding.segments = leader->segments;
  }
  if (binding.segments.empty()) binding.segments = {binding.rows};
  for (std::size_t index = 0; index < sources.size(); ++index) {
    const Source& source = sources[index];
    if (language::Finish::is_of_state(source.columns.at(0).spec.name)) continue;
    if (!used.contains(index))
      binding.notices.push_back(source.file + ": none of its columns is used");
    else if (binding.rows > 1 && source.pairs_with_every_row())
      binding.notices.push_back(
          fmt::format("{}: its one row pairs with each of {} rows", source.file, binding.rows));
    else if (binding.rows > 1 && &source != leader)
      binding.notices.push_back(
          fmt::format("{}: its {} rows pair with those of {} by position, so both need the same order",
                      source.file, binding.rows, leader->file));
  }
  binding.sources = std::move(used);
}

void require_room(const std::vector<language::InputColumn>& kept, std::vector<ColumnSpec> outputs) {
  for (const language::InputColumn& column : kept) {
    const std::string& name = column.spec.name;
    if (std::ranges::any_of(outputs,
                            [&name](const ColumnSpec& output) { return names_match(output.name, name); }))
      throw Error(ExitCode::bad_input, fmt::format("--keep: the output has a column \"{}\" already", name),
                  fmt::format("give its file as NAME=FILE, and keep NAME.{}", name));
    if (name.size() > kMaxNameBytes || outputs.size() == kMaxColumns)
      throw Error(ExitCode::bad_input,
                  fmt::format("--keep: a table has at most {} columns, with names of at most {} bytes",
                              kMaxColumns, kMaxNameBytes));
    outputs.push_back(column.spec);
  }
}

}  // namespace

std::vector<Source> sources_of(const std::vector<engine::Input>& inputs) {
  std::vector<Source> sources;
  for (const engine::Input& input : inputs) {
    Source& source = sources.emplace_back(Source{input.file, input.label});
    if (const format::ContainerReader* file = input.encrypted()) {
      source.rows = file->header().rows();
      source.rows_skipped = file->header().rows_skipped;
      source.segments = file->header().row_layout.segments();
      for (const StoredColumn& column : file->header().columns)
        source.columns.push_back({.spec = column.spec,
                                  .encoding = column.encoding,
                                  .padding = padding_of(*file, source.columns.size())});
      continue;
    }
    const auto& table = std::get<Table>(input.content);
    source.rows = table.rows;
    source.rows_skipped = table.rows_skipped;
    for (const Column& column : table.columns)
      source.columns.push_back({.spec = column.spec, .encrypted = false});
  }
  return sources;
}

std::vector<Source> sources_with_constants(const std::vector<engine::Input>& inputs) {
  std::vector<Source> sources = sources_of(inputs);
  for (std::size_t index = 0; index < sources.size(); ++index) {
    if (inputs[index].encrypted() != nullptr || sources[index].rows != 1) continue;
    for (std::size_t position = 0; position < sources[index].columns.size(); ++position) {
      language::InputColumn& column = sources[index].columns[position];
      const ClearInput cell = inputs[index].clear(position);
      if (column.spec.type.is_real())
        column.constant = Decimal::unpack(cell.value(0)).value();
      else
        column.encoding.narrowed = {cell.integer(0), cell.integer(0)};
    }
  }
  return sources;
}

void Binding::announce() const {
  for (const std::string& notice : notices) logging::info("{}", notice);
}

Bound bind(const Computation& computation, const std::vector<std::string>& kept,
           const std::vector<Source>& sources, Word modulus) {
  const Circuit* circuit = circuit_of(computation);
  const std::string user = circuit != nullptr ? circuit->name() : "the program";
  const WantedColumns wanted = columns_wanted_by(computation);
  Binding binding;
  std::set<std::size_t> used;
  for (const std::string& name : kept) used.insert(find_column(name, sources, "--keep").source);
  std::vector<std::string> names = wanted.names;
  std::vector<std::string> numbers;
  for (const Source& source : wanted.takes_numbers ? std::span(sources) : std::span<const Source>())
    for (const language::InputColumn& column : source.columns) {
      if (language::Finish::is_of_state(column.spec.name)) continue;
      if (statistics_of(computation)->takes(column.spec.type))
        names.push_back(numbers.emplace_back(full_name(source, column.spec)));
      else
        binding.notices.push_back(
            fmt::format("{}: left out \"{}\", which is no number", source.file, column.spec.name));
    }
  // The ranges of aggregates depend on the rows, so those come first. A name that no table has is refused
  // below.
  for (const std::string& name : names)
    if (circuit != nullptr || !matching_columns(name, sources).empty())
      used.insert(find_column(name, sources, user).source);
  pair_rows(binding, used, sources);

  const auto find = [&](const std::string& name, const std::optional<ColumnType>& declared) {
    const ColumnRef ref = binding.inputs.emplace_back(find_column(name, sources, user));
    language::InputColumn found = sources[ref.source].columns[ref.column];
    if (wanted.takes_numbers) found.spec.name = name;
    if (!declared || accepts(computation, *declared, found)) return found;
    throw Error(ExitCode::bad_input,
                fmt::format("{}: column \"{}\": {} takes {}, found {}", sources[ref.source].file, name, user,
                            declared->to_string().substr(0, kLongestList),
                            found.spec.type.to_string().substr(0, kLongestList)),
                "run the circuit that the table was made for");
  };
  Job job = make_job(computation, {find, {binding.rows, binding.rows}, modulus, numbers});
  if (job.finish() != nullptr && !wanted.takes_numbers && !kept.empty())
    throw Error(ExitCode::bad_input, "--keep: a query names all its columns", "add it after SELECT");
  if (job.summary_rows() > 0 && !kept.empty())
    throw Error(
        ExitCode::bad_input, "--keep: a column has a value for each row, but this program gives a summary",
        "leave out --keep; a statement that ends in \"by COLUMN\" names each group in the first column");
  for (const std::string& name : kept) {
    const ColumnRef ref = binding.inputs.emplace_back(find_column(name, sources, "--keep"));
    ColumnSpec& spec = job.kept.emplace_back(sources[ref.source].columns[ref.column]).spec;
    if (!names_match(name, spec.name)) spec.name = full_name(sources[ref.source], spec);
  }
  require_room(job.kept, specs_of(job.outputs()));
  return {std::move(binding), std::move(job)};
}

std::vector<engine::Feed> feeds_of(const Binding& binding, const std::vector<engine::Input>& inputs) {
  std::vector<engine::Feed> feeds;
  feeds.reserve(binding.inputs.size());
  for (const auto& [source, column] : binding.inputs)
    feeds.push_back({inputs[source].encrypted(), column, inputs[source].clear(column)});
  return feeds;
}

}  // namespace hetool::compile
