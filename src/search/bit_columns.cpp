#include "search/bit_columns.h"

#include <set>

#include "compile/integers/bit_needs.h"

namespace hetool::search {

/// A job needs the bits of its own inputs, and so of the results that they are, so this goes from the last
/// job to the first.
std::vector<std::string> find_bit_columns(Chain& chain, const Plaintexts& plaintexts) {
  std::set<std::string> names;
  const auto add = [&names](const std::string& name) {
    names.insert({fold_name(name), fold_name(without_label(name))});
  };
  for (compile::Job& job : chain.jobs)
    for (std::size_t at = 0; at < job.inputs().size(); ++at) {
      if (job.computed.contains(at)) continue;
      language::InputColumn& input = job.inputs()[at];
      input.encoding.form = fresh_form(input.spec.type, false, plaintexts);
      if (input.encoding.form != fresh_form(input.spec.type, false)) add(input.spec.name);
    }
  std::set<std::string> wanted_later;
  for (std::size_t job = chain.jobs.size(); job-- > 0;) {
    const language::Analysis& analysis = chain.jobs[job].analysis.value();
    std::vector<Form> forms = integers::result_forms(analysis, {}, {});
    for (std::size_t index = 0; index < forms.size(); ++index)
      if (wanted_later.erase(fold_name(analysis.outputs[index].spec.name)) > 0) forms[index] = Form::bits;
    const integers::BitNeeds needs = integers::find_bit_needs(analysis, forms);
    if (needs.total) throw integers::total_has_no_bits(analysis.graph, *needs.total, false);
    for (const std::size_t input : needs.inputs) {
      const ColumnSpec& spec = analysis.inputs[input].spec;
      if (spec.type.is_fraction()) throw integers::lacks_bits(spec, analysis.graph.query());
      add(spec.name);
      if (chain.jobs[job].computed.contains(input)) wanted_later.insert(fold_name(spec.name));
    }
  }
  return {names.begin(), names.end()};
}

}  // namespace hetool::search
