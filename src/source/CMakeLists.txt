find_package(OpenSSL REQUIRED)
find_package(LibArchive REQUIRED)
benchaudit_stage(source OpenSSL::Crypto)
# Only the header: the library is loaded when the first archive is opened.
target_include_directories(benchaudit_source SYSTEM PRIVATE ${LibArchive_INCLUDE_DIRS})
