find_package(tomlplusplus REQUIRED)
find_package(Boost REQUIRED)
benchaudit_stage(claims tomlplusplus::tomlplusplus)
target_link_libraries(benchaudit_claims PRIVATE Boost::headers)
