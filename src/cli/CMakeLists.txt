find_package(CLI11 REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(benchaudit_cli ${sources})
benchaudit_configure(benchaudit_cli)
target_link_libraries(benchaudit_cli PRIVATE benchaudit CLI11::CLI11)
set_target_properties(benchaudit_cli PROPERTIES OUTPUT_NAME benchaudit RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# An audit makes millions of small allocations. The library leaves the choice of allocator to its program.
option(BENCHAUDIT_MIMALLOC "Link the program with mimalloc; turn it off under a sanitizer" ${PROJECT_IS_TOP_LEVEL})
if(BENCHAUDIT_MIMALLOC)
  find_package(mimalloc REQUIRED)
  target_link_libraries(benchaudit_cli PRIVATE mimalloc)
  target_compile_definitions(benchaudit_cli PRIVATE BENCHAUDIT_MIMALLOC)
endif()
