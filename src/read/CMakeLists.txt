find_package(simdjson REQUIRED)
benchaudit_stage(read simdjson::simdjson)
