#include "base/log.h"

#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

namespace hetool::logging {
namespace {

spdlog::level::level_enum level_of(Level level) {
  return level == Level::debug  ? spdlog::level::debug
         : level == Level::info ? spdlog::level::info
                                : spdlog::level::warn;
}

}  // namespace

void set_up(Level lowest) {
  spdlog::drop_all();
  spdlog::set_default_logger(spdlog::stderr_logger_mt("hetool"));
  spdlog::set_pattern("hetool: %l: %v");
  spdlog::set_level(level_of(lowest));
}

void write(Level level, std::string_view message) {
  spdlog::default_logger_raw()->log(spdlog::source_loc{}, level_of(level),
                                    spdlog::string_view_t(message.data(), message.size()));
}

}  // namespace hetool::logging
