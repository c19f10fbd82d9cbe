find_package(TBB REQUIRED)
# Only the headers of these two are used at build time. Loading libhwy costs 6 ms, which every start would pay, and
# OpenBLAS is loaded on first use.
pkg_check_modules(HIGHWAY REQUIRED libhwy)
pkg_check_modules(OPENBLAS REQUIRED openblas)

benchaudit_stage(kernels TBB::tbb)
target_include_directories(benchaudit_kernels SYSTEM PRIVATE ${HIGHWAY_INCLUDE_DIRS} ${OPENBLAS_INCLUDE_DIRS})
# Unoptimised kernels would make every test crawl. Without contraction, generators give the same bits on any CPU.
target_compile_options(benchaudit_kernels PRIVATE -O2 -ftree-vectorize -ffp-contract=off -fno-math-errno
                                                  -fno-trapping-math -U_GLIBCXX_ASSERTIONS)

# Highway compiles a file once per instruction set by including it again.
file(GLOB vector_sources CONFIGURE_DEPENDS simd/*.cpp)
set_source_files_properties(${vector_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
