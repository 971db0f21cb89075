cmake_minimum_required(VERSION 3.22)
project(hetool VERSION 1.0.0 LANGUAGES CXX)

option(HETOOL_TESTS "Build the tests" ON)
option(HETOOL_FUZZ "Build the libFuzzer targets; scripts/fuzz.sh sets the compiler and its flags" OFF)
option(HETOOL_WERROR "Treat compiler warnings as errors" OFF)

# Compiling each layer as one file takes a third of the time from cold. OFF rebuilds less after a small change.
option(CMAKE_UNITY_BUILD "Compile each layer as one file" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

# Fusing a multiply and an add behind our back would make results depend on the compiler and the CPU.
add_compile_options(-ffp-contract=off -fno-math-errno -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion
                    -Wno-missing-field-initializers)
if(HETOOL_WERROR)
  add_compile_options(-Werror)
endif()

include(cmake/Dependencies.cmake)
include(cmake/Layer.cmake)
include(cmake/Presets.cmake)
include(cmake/Sanitizers.cmake)

hetool_layer(base PUBLIC fmt::fmt PRIVATE ICU::uc OpenSSL::Crypto TBB::tbb)
hetool_layer(kernels PUBLIC hetool_base)
hetool_layer(rns PUBLIC hetool_kernels GMP::gmpxx)
hetool_layer(ring PUBLIC hetool_rns)
hetool_layer(rlwe PUBLIC hetool_ring)
hetool_layer(schemes PUBLIC hetool_rlwe hetool_table)
hetool_layer(security PUBLIC hetool_base)
hetool_layer(os PUBLIC hetool_base PRIVATE spdlog::spdlog)
hetool_layer(table PUBLIC hetool_base MPFR::mpfr GMP::gmpxx)
hetool_layer(circuit PUBLIC hetool_table)
hetool_layer(csv PUBLIC hetool_circuit hetool_os nlohmann_json::nlohmann_json PRIVATE spdlog::spdlog ICU::uc)
# These still call one another.
set(tangled language params format schedule engine compile search drivers runtime)
list(TRANSFORM tangled PREPEND hetool_ OUTPUT_VARIABLE tangled_targets)
foreach(layer IN LISTS tangled)
  set(others ${tangled_targets})
  list(REMOVE_ITEM others hetool_${layer})
  hetool_layer(${layer} PUBLIC ${others} hetool_csv hetool_schemes hetool_security spdlog::spdlog PRIVATE cereal::cereal)
endforeach()
set_target_properties(hetool_drivers PROPERTIES UNITY_BUILD OFF)
set_target_properties(hetool_runtime PROPERTIES LINK_INTERFACE_MULTIPLICITY 4)

file(GLOB_RECURSE tool_sources CONFIGURE_DEPENDS tools/hetool/*.cpp)
add_executable(hetool ${tool_sources})
target_include_directories(hetool PRIVATE tools/hetool ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(hetool PRIVATE hetool_runtime CLI11::CLI11 spdlog::spdlog)
set_source_files_properties(tools/hetool/command_line.cpp PROPERTIES COMPILE_DEFINITIONS HETOOL_VERSION="${PROJECT_VERSION}")

set_target_properties(hetool_kernels PROPERTIES UNITY_BUILD OFF)
# Only these two files may use more than the baseline instruction set; they are chosen at run time.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set_property(SOURCE src/kernels/avx2.cpp APPEND PROPERTY COMPILE_OPTIONS -mavx2 -mfma)
  set_property(SOURCE src/kernels/avx512.cpp APPEND PROPERTY COMPILE_OPTIONS -mavx512f -mavx512dq -mavx512ifma)
endif()

include(cmake/Manual.cmake)
include(cmake/Package.cmake)

if(HETOOL_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
add_subdirectory(fuzz)
