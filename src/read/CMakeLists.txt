find_package(pugixml REQUIRED)
find_package(simdjson REQUIRED)
find_package(ZLIB REQUIRED)
benchaudit_stage(read pugixml::pugixml simdjson::simdjson ZLIB::ZLIB)
