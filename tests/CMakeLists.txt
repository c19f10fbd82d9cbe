find_package(doctest REQUIRED)
# Debian's Python modules are installed for the system interpreter, which need not be the first on PATH.
find_program(BENCHAUDIT_PYTHON python3 HINTS /usr/bin REQUIRED)

set(BENCHAUDIT_UNIT_SUITES "*" CACHE STRING "The folders of tests/unit to build, as a list of globs")

add_library(test_support OBJECT unit/support/audited.cpp unit/support/main.cpp)
benchaudit_configure(test_support)
target_link_libraries(test_support PUBLIC doctest::doctest)
target_include_directories(test_support PUBLIC unit)
target_compile_definitions(test_support PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
set_target_properties(test_support PROPERTIES UNITY_BUILD OFF)

add_executable(unit_tests)
target_link_libraries(unit_tests PRIVATE test_support benchaudit)
list(TRANSFORM BENCHAUDIT_UNIT_SUITES PREPEND unit/ OUTPUT_VARIABLE suite_globs)
file(GLOB suites CONFIGURE_DEPENDS LIST_DIRECTORIES true ${suite_globs})
list(FILTER suites EXCLUDE REGEX "/support$")
foreach(folder IN LISTS suites)
  cmake_path(GET folder FILENAME suite)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(NOT sources)
    continue()
  endif()
  add_library(test_${suite} OBJECT ${sources})
  benchaudit_configure(test_${suite})
  # Optimising test code would double the build and speed up nothing.
  target_compile_options(test_${suite} PRIVATE -O0)
  target_link_libraries(test_${suite} PRIVATE test_support)
  target_link_libraries(unit_tests PRIVATE test_${suite})
  add_test(NAME unit.${suite} COMMAND unit_tests --source-file=*/unit/${suite}/*
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()

# One test per scenario file. Those in corpus/ read receipts from outside the project, and skip without them.
file(GLOB scenarios CONFIGURE_DEPENDS cli/test_*.py corpus/test_*.py)
foreach(scenario IN LISTS scenarios)
  string(REGEX REPLACE ".*/([a-z]+)/test_(.*)\\.py" "\\1.\\2" name ${scenario})
  add_test(NAME ${name} COMMAND ${BENCHAUDIT_PYTHON} -B -m unittest ${scenario}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "BENCHAUDIT=${PROJECT_BINARY_DIR}/benchaudit;PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/cli"
    SKIP_REGULAR_EXPRESSION "Ran 0 tests.*OK \\(skipped")
endforeach()
add_subdirectory(fuzz)
add_subdirectory(install)
