# HETOOL_SANITIZE is "address" (with UBSan), "thread" or empty. scripts/sanitize.sh builds and tests each.
set(HETOOL_SANITIZE "" CACHE STRING "address, thread or empty")
if(NOT HETOOL_SANITIZE)
  return()
endif()

if(HETOOL_SANITIZE STREQUAL "address")
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
elseif(HETOOL_SANITIZE STREQUAL "thread")
  set(sanitizers -fsanitize=thread)
  # oneTBB's library is not instrumented, so the one file that uses it stays out too, and reports its forks and joins.
  set_source_files_properties(src/base/parallel.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread
                                                               COMPILE_DEFINITIONS HETOOL_THREAD_SANITIZER)
else()
  message(FATAL_ERROR "HETOOL_SANITIZE: expected address or thread, found ${HETOOL_SANITIZE}")
endif()
# Optimising takes longer than it saves, except where rings and estimates are set up.
set(optimised "hetool_base;hetool_arithmetic")
string(REPLACE ";" "$<SEMICOLON>" optimised "${optimised}")
add_compile_options(${sanitizers} "$<IF:$<IN_LIST:$<TARGET_PROPERTY:NAME>,${optimised}>,-O1,-O0>" -g1 -w)
add_link_options(${sanitizers})
# It pays too for the one back end that most tests run, which is this CPU's best.
if(EXISTS /proc/cpuinfo)
  file(STRINGS /proc/cpuinfo cpu_flags REGEX "^flags" LIMIT_COUNT 1)
endif()
set(best_backend portable)
if(cpu_flags MATCHES " avx512ifma")
  set(best_backend avx512)
elseif(cpu_flags MATCHES " avx2")
  set(best_backend avx2)
endif()
set_property(SOURCE src/kernels/${best_backend}.cpp APPEND PROPERTY COMPILE_OPTIONS -O1)
# Instrumented and inlined by force, the kernels would take many minutes to compile.
add_compile_definitions(HETOOL_NO_FORCED_INLINE)
