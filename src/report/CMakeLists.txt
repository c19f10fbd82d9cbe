find_package(simdjson REQUIRED)
pkg_check_modules(UTF8PROC REQUIRED IMPORTED_TARGET libutf8proc)
benchaudit_stage(report simdjson::simdjson PkgConfig::UTF8PROC)
