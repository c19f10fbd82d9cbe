find_package(TBB REQUIRED)
find_package(tomlplusplus REQUIRED)
benchaudit_stage(engine TBB::tbb tomlplusplus::tomlplusplus)
