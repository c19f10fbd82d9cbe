find_package(pugixml REQUIRED)
find_package(simdjson REQUIRED)
find_package(ICU REQUIRED uc)
benchaudit_stage(read pugixml::pugixml simdjson::simdjson ICU::uc)
