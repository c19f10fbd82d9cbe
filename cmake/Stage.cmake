# Gives a target the project's warnings and private include paths.
function(benchaudit_configure target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wno-missing-field-initializers
                                           $<$<BOOL:${BENCHAUDIT_WERROR}>:-Werror>)
  # GCC 12 reports overlapping copies inside std::string that cannot happen (GCC bug 105329).
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
  # Otherwise GCC inlines no exported function in position-independent code.
  target_compile_options(${target} PRIVATE $<$<AND:$<CXX_COMPILER_ID:GNU>,$<CONFIG:Release>>:-fno-semantic-interposition>)
  # Clang reports a deprecated call inside libstdc++ 12's own std::stable_sort.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
  # Optimising under the sanitizers is slow, and repays its time only in the stages that parse or compute.
  if(BENCHAUDIT_FUZZ AND NOT target MATCHES "^benchaudit_(util|document|source|git|read|claims|kernels|tensor|replay|packs)$")
    target_compile_options(${target} PRIVATE -O0)
  endif()
  # From version 12 on, <fmt/core.h> gives fmt::format only when asked to.
  if(fmt_VERSION VERSION_GREATER_EQUAL 12)
    target_compile_definitions(${target} PRIVATE FMT_DEPRECATED_HEAVY_CORE)
  endif()
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${target} PRIVATE fmt::fmt tl::expected)
endfunction()

# Compiles every .cpp file below the current folder into the library, as the object library `benchaudit_<name>`.
# The arguments after the name are the third-party targets that the stage links.
function(benchaudit_stage name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(benchaudit_${name} OBJECT ${sources})
  benchaudit_configure(benchaudit_${name})
  # Tracing every comparison of a kernel's inner loop would slow it many times and guide no fuzzer.
  if(BENCHAUDIT_FUZZ AND NOT name STREQUAL kernels)
    target_compile_options(benchaudit_${name} PRIVATE -fsanitize=fuzzer-no-link)
  endif()
  # Without optimisation simdjson changes the layout of its parser, which must be the same in every stage. Some of
  # its packages define the macro themselves.
  if(simdjson::simdjson IN_LIST ARGN)
    target_compile_options(benchaudit_${name} PRIVATE -USIMDJSON_DEVELOPMENT_CHECKS -DSIMDJSON_DEVELOPMENT_CHECKS=0)
  endif()
  target_link_libraries(benchaudit_${name} PRIVATE ${ARGN})
  target_sources(benchaudit PRIVATE $<TARGET_OBJECTS:benchaudit_${name}>)
  target_link_libraries(benchaudit PRIVATE ${ARGN})
endfunction()
