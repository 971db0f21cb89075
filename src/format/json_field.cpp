#include "format/json_field.h"

#include <array>
#include <tuple>

namespace hetool::format {
namespace {

constexpr int kMaxNesting = 8;
/// An object that keeps its keys in order searches them one by one.
constexpr std::size_t kMaxKeysInObject = 256;

}  // namespace

std::string shown(const Json& value) { return value.dump(-1, ' ', true).substr(0, 60); }

Json parse_json(std::string_view text, const std::string& origin) {
  // The library would take it for the end of the text.
  if (text.find('\0') != std::string_view::npos)
    throw Error(ExitCode::bad_input, origin + ": not a parameter file: it has a zero byte", kParameterHint);
  // By depth, those of the object that is open there.
  std::array<std::set<std::string>, kMaxNesting + 2> keys;
  const auto check = [&](int depth, Json::parse_event_t event, Json& value) {
    if (depth > kMaxNesting)
      throw Error(ExitCode::bad_input,
                  fmt::format("{}: nested too deeply: the limit is {} levels", origin, kMaxNesting),
                  kParameterHint);
    if (event == Json::parse_event_t::object_start) keys.at(depth + 1).clear();
    if (event != Json::parse_event_t::key) return false;
    if (!keys.at(depth).insert(value).second)
      throw Error(ExitCode::bad_input, fmt::format("{}: {} is given twice", origin, shown(value)),
                  "remove one of them");
    if (keys.at(depth).size() > kMaxKeysInObject)
      throw Error(ExitCode::bad_input,
                  fmt::format("{}: an object has over {} keys", origin, kMaxKeysInObject), kParameterHint);
    return false;
  };
  try {
    // The first pass keeps nothing: with a callback, an array of objects would take quadratic time.
    std::ignore = Json::parse(text, check);
    return Json::parse(text);
  } catch (const Json::parse_error& error) {
    const auto line = std::ranges::count(text.substr(0, error.byte - 1), '\n') + 1;
    throw Error(ExitCode::bad_input,
                fmt::format("{}:{}: not a parameter file: its JSON breaks off", origin, line),
                "look for a missing or stray comma, quote or bracket there");
  } catch (const Json::out_of_range&) {
    throw Error(ExitCode::bad_input, origin + ": a number is out of range", kParameterHint);
  }
}

}  // namespace hetool::format
