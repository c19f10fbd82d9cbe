find_package(ZLIB REQUIRED)
find_package(Threads REQUIRED)
# Only libgit2's headers are used here: the library is loaded when a repository is first opened.
pkg_check_modules(LIBGIT2 REQUIRED libgit2>=1.5)
string(REGEX MATCH "^[0-9]+\\.[0-9]+" libgit2_abi ${LIBGIT2_VERSION})
benchaudit_stage(git ZLIB::ZLIB Threads::Threads)
target_include_directories(benchaudit_git SYSTEM PRIVATE ${LIBGIT2_INCLUDE_DIRS})
target_compile_definitions(benchaudit_git PRIVATE BENCHAUDIT_LIBGIT2_SONAME="libgit2.so.${libgit2_abi}")
