find_package(OpenSSL REQUIRED)
benchaudit_stage(source OpenSSL::Crypto)
