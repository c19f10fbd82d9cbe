find_package(TBB REQUIRED)
benchaudit_stage(seal TBB::tbb)
