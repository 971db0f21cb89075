find_package(Catch2 REQUIRED)

# The work is in the layers; optimising Catch2's macros only slows the build.
add_compile_options(-O1)

add_library(hetool_test_main STATIC support/main.cpp)
target_include_directories(hetool_test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(hetool_test_main PUBLIC HETOOL_CATCH_MAJOR=${Catch2_VERSION_MAJOR})
target_link_libraries(hetool_test_main PUBLIC Catch2::Catch2)

# hetool_test(NAME [libraries...]) tests the layer NAME with the files in tests/NAME.
function(hetool_test name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_executable(${name}_test ${sources})
  target_link_libraries(${name}_test PRIVATE hetool_${name} hetool_test_main ${ARGN})
  add_test(NAME ${name} COMMAND ${name}_test)
endfunction()

# The IFMA lane with its two instructions in software, so that every CPU tests it.
add_library(hetool_test_backends STATIC support/emulated_ifma.cpp)
target_compile_options(hetool_test_backends PRIVATE -Wno-psabi)
target_compile_definitions(hetool_test_backends PRIVATE HETOOL_NO_FORCED_INLINE)
target_link_libraries(hetool_test_backends PUBLIC hetool_kernels)

add_library(hetool_test_programs STATIC support/random_programs.cpp)
target_include_directories(hetool_test_programs PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(hetool_test_programs PUBLIC hetool_circuit)

hetool_test(base)
hetool_test(kernels hetool_rns hetool_test_backends)
hetool_test(rns hetool_test_backends)
hetool_test(ring hetool_test_backends)
hetool_test(rlwe)
hetool_test(schemes)
hetool_test(security)
hetool_test(circuit hetool_test_programs)
hetool_test(plan)
hetool_test(io spdlog::spdlog)
hetool_test(runtime hetool_test_backends hetool_test_programs)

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
