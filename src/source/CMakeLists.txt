find_package(OpenSSL REQUIRED)
find_package(LibArchive REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET GLOBAL libzstd)
benchaudit_stage(source OpenSSL::Crypto ZLIB::ZLIB PkgConfig::zstd)
# Only the header: the library is loaded when the first archive is opened.
target_include_directories(benchaudit_source SYSTEM PRIVATE ${LibArchive_INCLUDE_DIRS})
