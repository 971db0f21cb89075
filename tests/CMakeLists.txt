find_package(Catch2 REQUIRED)

add_library(hetool_test_main STATIC support/main.cpp)
target_include_directories(hetool_test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(hetool_test_main PUBLIC HETOOL_CATCH_MAJOR=${Catch2_VERSION_MAJOR})
target_link_libraries(hetool_test_main PUBLIC Catch2::Catch2)

# hetool_test(NAME [libraries...]) tests the layer NAME with the files in tests/NAME.
function(hetool_test name)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_executable(${name}_test ${sources})
  target_link_libraries(${name}_test PRIVATE hetool_${name} hetool_test_main ${ARGN})
  add_test(NAME ${name} COMMAND ${name}_test)
endfunction()

hetool_test(base)
