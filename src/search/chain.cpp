#include "search/chain.h"

#include <fmt/format.h>

#include <map>

#include "language/analysis/summary_cells.h"

namespace hetool::search {
namespace {

using language::InputColumn;

class ChainFollower {
 public:
  ChainFollower(const Request& request, Word modulus, bool on_reals)
      : request_(request), modulus_(modulus), on_reals_(on_reals), offered_(request.columns) {}

  [[nodiscard]] Chain run(const Range& rows) && {
    if (request_.are_independent)
      for (const compile::Computation& computation : request_.circuits) share_declarations(computation);
    for (const compile::Computation& computation : request_.circuits) add(computation, rows);
    return std::move(chain_);
  }

 private:
  void add(const compile::Computation& computation, const Range& rows) {
    const language::Statistics* statistics = compile::statistics_of(computation);
    std::vector<std::string> numbers;
    for (const ColumnSpec& spec : offered_)
      if (statistics != nullptr && statistics->takes(spec.type)) numbers.push_back(spec.name);
    const auto find = [&](const std::string& name, const std::optional<ColumnType>& declared) {
      if (statistics != nullptr && declared && language::Finish::is_of_state(name))
        return InputColumn{{name, *declared}};
      const InputColumn& found = column(name, declared);
      if (!declared || compile::accepts(computation, *declared, found)) return found;
      throw Error(
          ExitCode::bad_input,
          fmt::format("{} takes \"{}\" as {}, but in {} that is {}", compile::name_of(computation), name,
                      declared->to_string(),
                      request_.are_independent ? "another query" : "the circuits before it",
                      found.spec.type.to_string()),
          request_.are_independent
              ? "the queries share one table, so give it the same type in all"
              : "give it the same type in both; for circuits that do not feed one another, use --query");
    };
    const language::Catalog catalog{find, rows, modulus_, numbers};
    compile::Job& job = chain_.jobs.emplace_back(compile::make_job(computation, catalog));
    if (statistics != nullptr && statistics->kind == language::Statistics::Kind::logistic)
      add_later_rounds(computation, catalog);
    // A result that the next job reads has to stay encrypted, if it can.
    const bool is_final = request_.are_independent || &computation == &request_.circuits.back();
    if (job.analysis && language::ends_in_functions(*job.analysis) &&
        (is_final || language::has_deferred_outputs(*job.analysis)))
      language::open_aggregates(*job.analysis, on_reals_);
    for (std::size_t input = 0; input < job.inputs().size(); ++input)
      if (const auto result = computed_.find(fold_name(job.inputs()[input].spec.name));
          result != computed_.end())
        job.computed[input] = result->second;
    if (!request_.transcipher.empty()) place_uploads(job);
    if (request_.are_independent) return;
    if (job.finish() != nullptr) {
      results_ += job.outputs().size();
      return;
    }
    // A built-in takes every column: those of the tables, or else the results of the program before it.
    if (statistics == nullptr) offered_ = specs_of(job.outputs());
    for (InputColumn& output : job.outputs()) {
      const std::string name = fold_name(output.spec.name);
      known_[name] = std::move(output);
      computed_[name] = results_++;
    }
  }

  void add_later_rounds(const compile::Computation& computation, const language::Catalog& catalog) {
    for (const std::size_t rung : {std::size_t{0}, language::kClearRung - 2, language::kClearRung - 1}) {
      compile::Computation& variant = chain_.variants.emplace_back(computation);
      language::Statistics& statistics = std::get<language::Query>(variant).statistics.value();
      statistics.round = 1;
      statistics.rung = rung;
      chain_.later_rounds.push_back(compile::make_job(variant, catalog));
    }
  }

  /// A column that several declare gets the narrowest of their types, whatever their order.
  void share_declarations(const compile::Computation& computation) {
    for (const ColumnSpec& spec : compile::declared_inputs(computation, modulus_)) {
      const auto [entry, is_new] = shared_types_.try_emplace(fold_name(spec.name), spec.type);
      // A column with a label is one of another table.
      if (is_new && without_label(spec.name) == spec.name) offered_.push_back(spec);
      if (!compile::accepts(computation, spec.type, {{spec.name, entry->second}})) entry->second = spec.type;
    }
  }

  /// An earlier circuit's, or else one that someone encrypts. Without a declared type, the request gives it
  /// one.
  const InputColumn& column(const std::string& name, std::optional<ColumnType> type) {
    if (const auto known = known_.find(fold_name(name)); known != known_.end()) return known->second;
    if (const auto shared = shared_types_.find(fold_name(name)); shared != shared_types_.end())
      type = shared->second;
    // A table's own column may have a dot in its name.
    bool is_labelled = true;
    for (const std::string& spelling : {name, without_label(name)})
      for (const ColumnSpec& given : request_.columns) {
        if (!names_match(given.name, spelling)) continue;
        is_labelled = is_labelled && spelling != name;
        if (!type || (!request_.schema.empty() && spelling == name)) type = given.type;
      }
    if (!type) type = request_.type;
    if (const auto label = request_.options.find("label");
        !type && label != request_.options.end() && names_match(label->second, name))
      type = ColumnType{};
    if (!type || type->is_fraction())
      throw Error(ExitCode::bad_input, fmt::format("\"{}\" has no type that a table can have", name),
                  fmt::format("declare \"input {0}: u16\", or pass --column {0}:u16 or --type u16", name));
    for (const std::string& spelling : {name, is_labelled ? without_label(name) : name})
      if (first_bits_.try_emplace(fold_name(spelling), row_bits_).second)
        row_bits_ += chain_.columns.emplace_back(ColumnSpec{spelling, *type}).type.bits;
    return known_[fold_name(name)] = {{name, *type}};
  }

  void place_uploads(compile::Job& job) const {
    for (std::size_t input = 0; input < job.inputs().size(); ++input)
      if (!job.computed.contains(input))
        job.uploads[input] = {0, first_bits_.at(fold_name(job.inputs()[input].spec.name))};
    // However the columns are spread over uploads, so few bits stay in the low half of a block of SIMON.
    const transcipher::Cipher& cipher = *transcipher::find_cipher(request_.transcipher);
    if (request_.circuits.size() > 1 || cipher.is_standard || row_bits_ > cipher.block_bits / 2)
      job.stream = transcipher::Stream::noisiest;
  }

  const Request& request_;
  Word modulus_;
  bool on_reals_;
  Chain chain_;
  std::vector<ColumnSpec> offered_;
  /// These are by folded name.
  std::map<std::string, ColumnType> shared_types_;
  std::map<std::string, InputColumn> known_;
  std::map<std::string, std::size_t> computed_;
  /// Where each column would begin in a row of an upload.
  std::map<std::string, std::size_t> first_bits_;
  std::size_t row_bits_ = 0;
  std::size_t results_ = 0;
};

}  // namespace

Chain follow_chain(const Request& request, const Range& rows, Word modulus, bool on_reals) {
  return ChainFollower(request, modulus, on_reals).run(rows);
}

std::string without_label(const std::string& name) {
  const std::size_t dot = name.find('.');
  return dot == std::string::npos || dot + 1 == name.size() ? name : name.substr(dot + 1);
}

}  // namespace hetool::search
