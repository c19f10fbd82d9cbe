find_package(TBB REQUIRED)
benchaudit_stage(history TBB::tbb)
