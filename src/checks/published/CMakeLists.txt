benchaudit_stage(published)
find_package(Boost REQUIRED)
target_link_libraries(benchaudit_published PRIVATE Boost::headers)
