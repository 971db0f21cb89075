#pragma once

#include <cereal/archives/portable_binary.hpp>
#include <functional>
#include <sstream>
#include <string>
#include <vector>

#include "base/digest.h"
#include "format/header.h"

namespace hetool::format {

/// Reads the fields of a header, which cereal wrote, and checks each. It takes memory for a list only once
/// its length is known to be sane.
class HeaderReader {
 public:
  /// Reads the parameters and the ids, with which a header of any version begins.
  HeaderReader(FileKind kind, const std::string& bytes, std::string origin);

  [[nodiscard]] Header& header() { return header_; }
  void check(bool holds, const std::string& problem) const;

  template <typename Number>
  [[nodiscard]] Number number() {
    Number value{};
    archive_(value);
    return value;
  }
  [[nodiscard]] std::size_t length(std::size_t most);
  [[nodiscard]] std::string text(std::size_t most);
  [[nodiscard]] std::vector<Digest> digests();
  [[nodiscard]] bool flag();
  [[nodiscard]] bool at_end() { return stream_.peek() == std::istringstream::traits_type::eof(); }

  /// Each of these fills its part of the header.
  void read_rows();
  /// `read_forms` has to call `read_form`.
  void read_columns(const std::function<void(StoredColumn&)>& read_forms);
  void read_form(StoredColumn& column);
  void read_passphrase();
  void read_shard();
  void read_folded();
  /// Checks the parts against one another.
  [[nodiscard]] Header finish();

 private:
  template <typename List>
  [[nodiscard]] List list(std::size_t most);
  [[nodiscard]] Range range();

  std::istringstream stream_;
  cereal::PortableBinaryInputArchive archive_;
  std::string origin_;
  Header header_;
};

}  // namespace hetool::format
