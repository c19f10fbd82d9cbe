find_package(tomlplusplus REQUIRED)
# The C++ build of Lua raises its errors as exceptions, so destructors run.
pkg_check_modules(LUA REQUIRED IMPORTED_TARGET GLOBAL lua5.4-c++)
benchaudit_stage(packs PkgConfig::LUA tomlplusplus::tomlplusplus)
