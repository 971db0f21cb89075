set(sources container.cpp csv.cpp netlists.cpp parameters.cpp program.cpp sql.cpp)

# Every build replays the kept inputs.
if(HETOOL_TESTS)
  add_executable(fuzz_replay replay.cpp ${sources})
  target_link_libraries(fuzz_replay PRIVATE hetool_pipeline)
  target_compile_options(fuzz_replay PRIVATE -O0)
  set_target_properties(fuzz_replay PROPERTIES UNITY_BUILD ON)
  add_test(NAME fuzz_replay COMMAND fuzz_replay ${CMAKE_CURRENT_SOURCE_DIR}/inputs)
  set_tests_properties(fuzz_replay PROPERTIES LABELS address)
endif()

if(NOT HETOOL_FUZZ)
  return()
endif()

# hetool_fuzzer(NAME SOURCE libraries...) builds check_NAME of targets.h as fuzz_NAME.
function(hetool_fuzzer name source)
  file(CONFIGURE OUTPUT ${name}_entry.cpp CONTENT [[
#include "targets.h"
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  hetool::fuzz::check_@name@({data, size});
  return 0;
}
]] @ONLY)
  add_executable(fuzz_${name} ${CMAKE_CURRENT_BINARY_DIR}/${name}_entry.cpp ${source})
  target_include_directories(fuzz_${name} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(fuzz_${name} PRIVATE ${ARGN})
  target_compile_options(fuzz_${name} PRIVATE -fsanitize=fuzzer-no-link)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  set_target_properties(fuzz_${name} PROPERTIES UNITY_BUILD OFF)
endfunction()

hetool_fuzzer(aiger netlists.cpp hetool_plain)
hetool_fuzzer(blif netlists.cpp hetool_plain)
hetool_fuzzer(bristol netlists.cpp hetool_plain)
hetool_fuzzer(container container.cpp hetool_pipeline)
hetool_fuzzer(csv csv.cpp hetool_plain)
hetool_fuzzer(parameters parameters.cpp hetool_pipeline)
hetool_fuzzer(program program.cpp hetool_pipeline)
hetool_fuzzer(sql sql.cpp hetool_plain)

# Only the parts that read input steer the search. Arithmetic would drown it in edges, and slow it down.
foreach(part base plain pipeline)
  target_compile_options(hetool_${part} PRIVATE -fsanitize=fuzzer-no-link)
  # A fix then rebuilds only a few files.
  set_target_properties(hetool_${part} PROPERTIES UNITY_BUILD_BATCH_SIZE 8)
endforeach()
# The kernels see no input, and their templates take long to instrument.
target_compile_options(hetool_kernels PRIVATE -fno-sanitize=all)
