find_package(OpenSSL REQUIRED)
find_package(TBB REQUIRED)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET GLOBAL libutf8proc)
benchaudit_stage(manifest OpenSSL::Crypto TBB::tbb PkgConfig::utf8proc)
