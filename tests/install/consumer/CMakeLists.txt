cmake_minimum_required(VERSION 3.25)
project(consumer CXX)

if(BENCHAUDIT_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(benchaudit GIT_REPOSITORY ${BENCHAUDIT_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(benchaudit)
else()
  find_package(benchaudit 0.1 REQUIRED)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE benchaudit::benchaudit)
