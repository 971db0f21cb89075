find_package(Catch2 REQUIRED)

if(HETOOL_SANITIZE)
  set(test_filter "~[long]")
else()
  # The work is in the layers; optimising Catch2's macros only slows the build.
  add_compile_options(-O1)
endif()

add_library(hetool_test_main STATIC support/main.cpp)
target_include_directories(hetool_test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(hetool_test_main PUBLIC HETOOL_CATCH_MAJOR=${Catch2_VERSION_MAJOR})
target_compile_options(hetool_test_main PRIVATE -O0)
target_link_libraries(hetool_test_main PUBLIC Catch2::Catch2)

# hetool_test(NAME libraries...) tests the layer NAME with the files in tests/NAME.
function(hetool_test name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_executable(${name}_test ${sources})
  target_link_libraries(${name}_test PRIVATE hetool_test_main ${ARGN})
  add_test(NAME ${name} COMMAND ${name}_test ${test_filter})
endfunction()

# The IFMA lane with its two instructions in software, so that every CPU tests it.
add_library(hetool_test_backends STATIC support/emulated_ifma.cpp)
target_compile_options(hetool_test_backends PRIVATE -Wno-psabi)
target_compile_definitions(hetool_test_backends PRIVATE HETOOL_NO_FORCED_INLINE)
target_link_libraries(hetool_test_backends PUBLIC hetool_kernels)

add_library(hetool_test_programs STATIC support/random_programs.cpp)
target_include_directories(hetool_test_programs PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(hetool_test_programs PUBLIC hetool_plain)

# An object, so that it always takes the place of OpenSSL's generator for secrets.
add_library(hetool_test_secrets OBJECT support/secret_source.cpp)
target_include_directories(hetool_test_secrets PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(hetool_test_secrets PUBLIC hetool_base)

hetool_test(base hetool_base)
hetool_test(kernels hetool_arithmetic hetool_test_backends)
hetool_test(rns hetool_arithmetic hetool_test_backends)
hetool_test(ring hetool_arithmetic hetool_test_backends hetool_test_secrets)
hetool_test(rlwe hetool_arithmetic hetool_test_secrets)
hetool_test(schemes hetool_arithmetic hetool_test_secrets)
hetool_test(security hetool_arithmetic)
hetool_test(os hetool_plain)
hetool_test(csv hetool_plain)
hetool_test(circuit hetool_plain)
hetool_test(language hetool_plain hetool_test_programs)
hetool_test(format hetool_pipeline)
hetool_test(drivers hetool_pipeline hetool_test_programs)
hetool_test(runtime hetool_pipeline hetool_test_backends hetool_test_programs)

# hetool_script_test(NAME SCRIPT [arguments...]) runs a script on the built binary.
function(hetool_script_test name)
  add_test(NAME ${name} COMMAND bash ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "HETOOL=$<TARGET_FILE:hetool>;HETOOL_BUILD_DIR=${PROJECT_BINARY_DIR}")
endfunction()

file(GLOB cli_scripts CONFIGURE_DEPENDS cli/*.sh)
list(FILTER cli_scripts EXCLUDE REGEX "/lib\\.sh$")
foreach(script IN LISTS cli_scripts)
  cmake_path(GET script STEM name)
  hetool_script_test(cli_${name} ${script})
endforeach()
hetool_script_test(reproduce_parameters ${PROJECT_SOURCE_DIR}/scripts/reproduce.sh parameters)
hetool_script_test(cli_simon32_64 ${PROJECT_SOURCE_DIR}/scripts/simon-vectors.sh 32-64)

find_path(VALGRIND_INCLUDE_DIR valgrind/memcheck.h)
if(VALGRIND_INCLUDE_DIR)
  file(GLOB constant_time_sources CONFIGURE_DEPENDS constant_time/*.cpp)
  add_executable(constant_time_test ${constant_time_sources})
  target_include_directories(constant_time_test SYSTEM PRIVATE ${VALGRIND_INCLUDE_DIR})
  target_link_libraries(constant_time_test PRIVATE hetool_pipeline hetool_test_secrets)
  # The destructor of a pooled buffer, so that tracking.cpp sees what goes back unwiped.
  target_link_options(constant_time_test PRIVATE LINKER:--wrap=_ZN6hetool6BufferD1Ev)
  hetool_script_test(constant_time ${CMAKE_CURRENT_SOURCE_DIR}/constant_time/run.sh $<TARGET_FILE:constant_time_test>)
  set_tests_properties(constant_time PROPERTIES LABELS valgrind COST 100)
else()
  message(WARNING "valgrind is not installed, so the test constant_time is left out")
endif()

# The longest start first, so that none runs on alone at the end.
set_tests_properties(runtime cli_golden cli_transcipher cli_sql_random PROPERTIES COST 100)

# What scripts/sanitize.sh runs. These scripts use small rings, as a sanitized binary is a hundred times slower.
if(HETOOL_SANITIZE STREQUAL "address")
  set(programs base kernels rns ring rlwe schemes security circuit os csv language format drivers runtime)
  set_tests_properties(${programs} cli_corruption cli_golden PROPERTIES LABELS address)
  list(TRANSFORM programs APPEND _test)
  add_custom_target(sanitized_tests DEPENDS hetool fuzz_replay ${programs})
elseif(HETOOL_SANITIZE STREQUAL "thread")
  set_tests_properties(cli_threads PROPERTIES LABELS thread)
  add_custom_target(sanitized_tests DEPENDS hetool)
endif()
