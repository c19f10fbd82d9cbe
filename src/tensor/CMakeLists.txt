pkg_check_modules(FORMULA_LUA REQUIRED IMPORTED_TARGET GLOBAL lua5.4-c++)
pkg_check_modules(HIGHWAY REQUIRED libhwy)

# Only the headers of these are used: the libraries are loaded on first use, and need not be installed.
find_path(OPENCL_INCLUDE_DIR CL/cl.h REQUIRED)
find_path(CLBLAST_INCLUDE_DIR clblast_c.h REQUIRED)

benchaudit_stage(tensor PkgConfig::FORMULA_LUA)
target_compile_definitions(benchaudit_tensor PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_include_directories(benchaudit_tensor SYSTEM PRIVATE ${HIGHWAY_INCLUDE_DIRS} ${OPENCL_INCLUDE_DIR}
                                                            ${CLBLAST_INCLUDE_DIR})

# The loops over elements are optimised in every build, as the kernels are. Highway compiles a file once per
# instruction set by including it again.
file(GLOB loops CONFIGURE_DEPENDS cpu/*.cpp)
set_source_files_properties(${loops} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS
  "-O2;-ftree-vectorize;-ffp-contract=off;-fno-math-errno;-fno-trapping-math;-U_GLIBCXX_ASSERTIONS")

# Sources in other languages become string literals: lua/arrays.lua is included as "arrays.lua.inc".
file(GLOB texts CONFIGURE_DEPENDS lua/*.lua opencl/*.cl)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${texts})
foreach(path IN LISTS texts)
  file(READ ${path} text)
  cmake_path(GET path FILENAME name)
  file(CONFIGURE OUTPUT ${name}.inc CONTENT "R\"source(@text@)source\"\n" @ONLY)
endforeach()
target_include_directories(benchaudit_tensor PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
