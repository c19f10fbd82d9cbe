cmake_minimum_required(VERSION 3.25)
project(benchaudit VERSION 0.1.0 DESCRIPTION "Audits the receipts of benchmark runs" LANGUAGES C CXX)

option(BENCHAUDIT_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(BENCHAUDIT_WERROR "Treat warnings as errors" ${PROJECT_IS_TOP_LEVEL})
option(BENCHAUDIT_FUZZ "Build the libFuzzer programs; needs Clang and a sanitizer" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

include(GNUInstallDirs)
include(cmake/Stage.cmake)
find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)
find_package(tl-expected REQUIRED)

add_library(benchaudit STATIC)
add_library(benchaudit::benchaudit ALIAS benchaudit)
target_compile_features(benchaudit PUBLIC cxx_std_20)
target_include_directories(benchaudit PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                             $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set_target_properties(benchaudit PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# In dependency order: a stage includes only the stages before it.
foreach(stage util document source git read claims model relations kernels tensor replay packs checks/input
              checks/stats checks/count checks/derived checks/pattern checks/failure checks/limitation
              checks/manifest checks/provenance checks/suspicious checks/published checks/change adoption report
              engine learn seal history cli)
  add_subdirectory(src/${stage})
endforeach()

include(cmake/Install.cmake OPTIONAL)

if(BENCHAUDIT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
