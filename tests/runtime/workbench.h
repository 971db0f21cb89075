#pragma once

#include <string>
#include <vector>

#include "drivers/registry.h"
#include "runtime/decrypt.h"
#include "runtime/encrypt.h"
#include "runtime/evaluate.h"
#include "runtime/keygen.h"
#include "support/polys.h"
#include "support/scratch_folder.h"

namespace hetool::test {

inline Table random_table(const ColumnSpec& spec, std::size_t rows, Random& random) {
  Table table = blank_table({spec}, rows);
  for (BitPlane& plane : table.columns[0].planes) {
    std::vector<Word> words(plane.size());
    for (Word& word : words) word = random();
    store_rows(plane, rows, 0, words);
  }
  return table;
}

/// Fresh keys for a request, and the files made with them.
class Workbench {
 public:
  explicit Workbench(const search::Request& request) {
    runtime::generate_keys(drivers::search_parameters(request).parameters, folder_ / "", false, {});
  }

  [[nodiscard]] std::string path(const std::string& name) const { return folder_ / name; }
  [[nodiscard]] format::ContainerReader open(const std::string& name) const {
    return format::ContainerReader(os::InputFile(path(name)));
  }

  [[nodiscard]] std::size_t slots() const { return open("eval.key").header().parameters.slots(); }

  void encrypt(const Table& table, const std::string& name, const std::string& key = "public.key") const {
    const format::ContainerReader reader = open(key);
    csv::TableSpool spool(runtime::block_rows_for(reader.header().parameters));
    spool.append(table);
    os::OutputFile output(path(name));
    runtime::encrypt_table(reader, spool, {}, output, {});
    output.commit();
  }

  [[nodiscard]] std::vector<engine::Input> inputs(const std::vector<std::string>& encrypted,
                                                  const std::vector<Table>& clear) const {
    std::vector<engine::Input> all;
    all.reserve(encrypted.size() + clear.size());
    for (const std::string& file : encrypted) all.push_back({file, "", open(file)});
    for (const Table& table : clear) all.push_back({"public", "", table});
    return all;
  }

  void evaluate(const compile::Computation& computation, const std::vector<std::string>& encrypted,
                const std::vector<Table>& clear, const std::string& name,
                const engine::Options& options = {}) const {
    const std::vector<engine::Input> all = inputs(encrypted, clear);
    os::OutputFile output(path(name));
    runtime::evaluate(computation, {}, open("eval.key"), all, output, options);
    output.commit();
  }

  [[nodiscard]] runtime::Decrypted decrypt(const std::string& name,
                                           const engine::Options& options = {}) const {
    return runtime::decrypt_table(open("secret.key"), open(name), options);
  }

  [[nodiscard]] double error_bound(const std::string& name) const {
    const format::Header header = open(name).header();
    return drivers::scheme_of(header.parameters).error_bound(header, 0, true);
  }

 protected:
  Workbench() = default;

 private:
  ScratchFolder folder_;
};

}  // namespace hetool::test
