#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "format/parameter_json.h"

namespace hetool::format {

constexpr const char* kParameterHint = "hetool paramgen writes a parameter file";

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
    if (!value_->contains(key))
      throw Error(ExitCode::bad_input, fmt::format("{}: \"{}\" is missing", *origin_, key), kParameterHint);
    return {value_->at(key), key, *origin_};
  }

  [[nodiscard]] std::vector<Field> elements(std::size_t most) const {
    expect(value_->is_array(), "an array");
    if (value_->size() > most)
      throw Error(ExitCode::bad_input,
                  fmt::format("{}: \"{}\": expected at most {} entries, found {}", *origin_, key_, most,
                              value_->size()),
                  kParameterHint);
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

  /// Checks a key that only reports, and so may be absent: a figure, or an object of figures.
  void check_report(const std::string& key, bool has_parts) const {
    if (!value_->contains(key)) return;
    const Field report = (*this)[key];
    if (!has_parts) return report.expect(report.real() >= 0, "a number, 0 or more");
    report.expect(report.value_->is_object(), "an object");
    for (const auto& item : report.value_->items())
      Field(item.value(), key + "." + item.key(), *origin_)
          .expect(item.value().is_number() && item.value() >= 0, "a number, 0 or more");
  }

  /// A key that nothing reads is a slip, or a wish that would go unmet.
  void refuse_keys_but(const std::set<std::string>& known) const {
    for (const auto& item : value_->items())
      if (!known.contains(item.key()))
        throw Error(ExitCode::bad_input,
                    fmt::format("{}: {} is not a key of a parameter file", *origin_, shown(item.key())),
                    "correct or remove it; a note may go under \"comment\"");
  }

  void expect(bool holds, const std::string& expected) const {
    if (holds) return;
    throw Error(ExitCode::bad_input,
                fmt::format("{}: \"{}\": expected {}, found {}", *origin_, key_, expected, shown(*value_)),
                kParameterHint);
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
  const Json* value_;
  std::string key_;
  const std::string* origin_;
};

}  // namespace hetool::format
