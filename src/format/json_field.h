#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "format/parameter_json.h"

namespace hetool::format {

[[noreturn]] void refuse_parameters(const std::string& origin, const std::string& problem,
                                    const char* hint = "hetool paramgen writes a parameter file");

/// Refuses text that is no JSON, nests deeply, or repeats a key.
[[nodiscard]] Json parse_json(std::string_view text, const std::string& origin);
/// The start of a value, for a message.
[[nodiscard]] std::string shown(const Json& value);

/// A value that knows where it stands, for its errors.
class Field {
 public:
  Field(const Json& value, std::string key, const std::string& origin)
      : value_(&value), key_(std::move(key)), origin_(&origin) {}

  [[nodiscard]] Field operator[](const std::string& key) const {
    expect(value_->is_object(), "an object");
    if (!has(key)) refuse_parameters(*origin_, fmt::format("\"{}\" is missing", key));
    return {value_->at(key), key, *origin_};
  }

  [[nodiscard]] std::vector<Field> elements(std::size_t most) const {
    expect(value_->is_array(), "an array");
    if (value_->size() > most)
      refuse(fmt::format("at most {} entries", most), std::to_string(value_->size()));
    std::vector<Field> fields;
    for (const Json& element : *value_) fields.emplace_back(element, key_, *origin_);
    return fields;
  }

  [[nodiscard]] std::string text() const {
    expect(value_->is_string(), "a string");
    return value_->get<std::string>();
  }

  [[nodiscard]] std::string one_of(std::span<const std::string_view> names) const {
    expect(std::ranges::count(names, text()) > 0, fmt::format("one of {}", fmt::join(names, ", ")));
    return text();
  }

  [[nodiscard]] Word count() const {
    expect(value_->is_number_unsigned(), "a whole number, 0 or more");
    return value_->get<Word>();
  }

  [[nodiscard]] const Json& value() const { return *value_; }
  [[nodiscard]] bool has(const std::string& key) const { return value_->contains(key); }

  [[nodiscard]] double real() const {
    expect(value_->is_number(), "a number");
    return value_->get<double>();
  }

  void expect(bool holds, const std::string& expected) const {
    if (!holds) refuse(expected, shown(*value_));
  }

  /// Adds the file and the key to an error of `read`.
  template <typename Read>
  [[nodiscard]] std::invoke_result_t<Read> placed(const Read& read) const {
    try {
      return read();
    } catch (const Error& error) {
      throw Error(error.code(), fmt::format("{}: \"{}\": {}", *origin_, key_, error.what()), error.hint());
    }
  }

 private:
  [[noreturn]] void refuse(const std::string& expected, const std::string& found) const {
    refuse_parameters(*origin_, fmt::format("\"{}\": expected {}, found {}", key_, expected, found));
  }

  const Json* value_;
  std::string key_;
  const std::string* origin_;
};

}  // namespace hetool::format
