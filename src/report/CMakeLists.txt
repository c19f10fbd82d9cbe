find_package(simdjson REQUIRED)
pkg_check_modules(UTF8PROC REQUIRED IMPORTED_TARGET libutf8proc)
benchaudit_stage(report simdjson::simdjson PkgConfig::UTF8PROC)

# The HTML report's style sheet and script are compiled in.
file(READ page.css page_style)
file(READ page.js page_script)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page.css page.js)
file(CONFIGURE OUTPUT page_assets.inc @ONLY CONTENT [[
constexpr std::string_view k_page_style = R"asset(@page_style@)asset";
constexpr std::string_view k_page_script = R"asset(@page_script@)asset";
]])
target_include_directories(benchaudit_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
