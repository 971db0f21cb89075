#include "format/json_field.h"

#include <array>
#include <set>
#include <tuple>

namespace hetool::format {
namespace {

constexpr int kMaxNesting = 8;
/// An object that keeps its keys in order searches them one by one.
constexpr std::size_t kMaxKeysInObject = 256;

}  // namespace

void refuse_parameters(const std::string& origin, const std::string& problem, const char* hint) {
  throw Error(ExitCode::bad_input, origin + ": " + problem, hint);
}

std::string shown(const Json& value) { return value.dump(-1, ' ', true).substr(0, 60); }

Json parse_json(std::string_view text, const std::string& origin) {
  // The library would take it for the end of the text.
  if (text.find('\0') != std::string_view::npos)
    refuse_parameters(origin, "not a parameter file: it has a zero byte");
  // By depth, those of the object that is open there.
  std::array<std::set<std::string>, kMaxNesting + 2> keys;
  const auto check = [&](int depth, Json::parse_event_t event, Json& value) {
    if (depth > kMaxNesting)
      refuse_parameters(origin, fmt::format("nested too deeply: the limit is {} levels", kMaxNesting));
    if (event == Json::parse_event_t::object_start) keys.at(depth + 1).clear();
    if (event != Json::parse_event_t::key) return false;
    if (!keys.at(depth).insert(value).second)
      refuse_parameters(origin, shown(value) + " is given twice", "remove one of them");
    if (keys.at(depth).size() > kMaxKeysInObject)
      refuse_parameters(origin, fmt::format("an object has over {} keys", kMaxKeysInObject));
    return false;
  };
  try {
    // The first pass keeps nothing: with a callback, an array of objects would take quadratic time.
    std::ignore = Json::parse(text, check);
    return Json::parse(text);
  } catch (const Json::parse_error& error) {
    const auto line = std::ranges::count(text.substr(0, error.byte - 1), '\n') + 1;
    refuse_parameters(fmt::format("{}:{}", origin, line), "not a parameter file: its JSON breaks off",
                      "look for a missing or stray comma, quote or bracket there");
  } catch (const Json::out_of_range&) {
    refuse_parameters(origin, "a number is out of range");
  }
}

}  // namespace hetool::format
