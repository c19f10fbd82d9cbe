find_package(spdlog REQUIRED)
benchaudit_stage(util spdlog::spdlog ${CMAKE_DL_LIBS})

file(GLOB_RECURSE rule_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/rules/*.toml)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/embedded_files.inc)
add_custom_command(OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} -DINPUT=${PROJECT_SOURCE_DIR}/rules -DOUTPUT=${embedded}
          -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
  DEPENDS ${rule_files} ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
target_sources(benchaudit_util PRIVATE ${embedded})
target_include_directories(benchaudit_util PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(benchaudit_util PRIVATE BENCHAUDIT_VERSION="${PROJECT_VERSION}")
