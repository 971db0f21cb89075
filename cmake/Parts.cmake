# The layers are built in a few parts, each as one file. Most of a compiler's time goes into the standard library's
# templates, which it then instantiates only once for each part. CheckLayers.cmake keeps the layers apart.

# Up to half a gigabyte, GCC then spends no time on collecting garbage.
add_compile_options(-pipe $<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=524288>)

file(GLOB_RECURSE layered_files CONFIGURE_DEPENDS src/*.h src/*.cpp tools/*.h tools/*.cpp)
add_custom_command(
  OUTPUT layers.checked
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -P ${CMAKE_CURRENT_LIST_DIR}/CheckLayers.cmake
  COMMAND ${CMAKE_COMMAND} -E touch layers.checked
  DEPENDS ${layered_files} ${CMAKE_CURRENT_LIST_DIR}/CheckLayers.cmake
  COMMENT "Checking the layers")
add_custom_target(hetool_layers DEPENDS layers.checked)

# hetool_part(NAME FOLDERS folders... LINKS libraries...) builds those folders of src as hetool_NAME.
function(hetool_part name)
  cmake_parse_arguments(PARSE_ARGV 1 part "" "" "FOLDERS;LINKS")
  list(TRANSFORM part_FOLDERS REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/src/\\1/*.cpp")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${part_FOLDERS})
  add_library(hetool_${name} STATIC ${sources})
  target_include_directories(hetool_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(hetool_${name} PUBLIC ${part_LINKS})
  add_dependencies(hetool_${name} hetool_layers)
endfunction()

# hetool_share_headers(NAME TARGETS...) parses the usual headers once for all the targets.
function(hetool_share_headers name)
  set(headers algorithm any array chrono cmath deque filesystem functional map memory mutex numeric optional set span string
              unordered_map variant vector gmpxx.h fmt/format.h fmt/ranges.h)
  list(TRANSFORM headers REPLACE "(.+)" "<\\1>")
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
  add_library(${name} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  set_target_properties(${name} PROPERTIES UNITY_BUILD OFF)
  target_link_libraries(${name} PRIVATE fmt::fmt GMP::gmpxx)
  target_precompile_headers(${name} PRIVATE ${headers})
  foreach(target IN LISTS ARGN)
    target_precompile_headers(${target} REUSE_FROM ${name})
  endforeach()
endfunction()
