find_package(CLI11 REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(benchaudit_cli ${sources})
benchaudit_configure(benchaudit_cli)
target_link_libraries(benchaudit_cli PRIVATE benchaudit CLI11::CLI11)
set_target_properties(benchaudit_cli PROPERTIES OUTPUT_NAME benchaudit RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# No fuzzer runs this code, and optimising CLI11 under the sanitizers takes minutes.
target_compile_options(benchaudit_cli PRIVATE $<$<BOOL:${BENCHAUDIT_FUZZ}>:-O0>)
