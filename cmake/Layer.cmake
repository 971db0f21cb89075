# hetool_layer(NAME [PUBLIC libraries...] [PRIVATE libraries...]) builds src/NAME as hetool_NAME.
#
# Each layer's include path holds a link to its own folder and nothing else, so including a header of a
# layer that is not linked does not compile.
function(hetool_layer name)
  set(folder ${PROJECT_SOURCE_DIR}/src/${name})
  set(include_root ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${include_root})
  file(CREATE_LINK ${folder} ${include_root}/${name} SYMBOLIC)

  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(hetool_${name} STATIC ${sources})
  target_include_directories(hetool_${name} PUBLIC ${include_root})
  target_link_libraries(hetool_${name} ${ARGN})
endfunction()
