# `cmake --install` and the CPack packages.
option(BENCHAUDIT_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})
if(NOT BENCHAUDIT_INSTALL)
  set_target_properties(benchaudit_cli PROPERTIES EXCLUDE_FROM_ALL ON)
  return()
endif()

# The installed library is a shared one, from the same objects: a program that uses it then needs none of the
# development packages that benchaudit is built from.
get_target_property(library_objects benchaudit SOURCES)
add_library(benchaudit_shared SHARED ${library_objects})
target_link_libraries(benchaudit_shared PRIVATE benchaudit)
target_compile_features(benchaudit_shared PUBLIC cxx_std_20)
target_include_directories(benchaudit_shared INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set_target_properties(benchaudit_shared PROPERTIES
  OUTPUT_NAME benchaudit EXPORT_NAME benchaudit LINKER_LANGUAGE CXX
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# So that a tree in which only the program was built can be installed.
add_dependencies(benchaudit_cli benchaudit_shared)

install(TARGETS benchaudit_cli)
install(TARGETS benchaudit_shared EXPORT benchaudit)
install(DIRECTORY include/benchaudit TYPE INCLUDE)
install(DIRECTORY docs/ TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/benchaudit)
write_basic_package_version_file(benchauditConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT benchaudit NAMESPACE benchaudit:: FILE benchauditConfig.cmake DESTINATION ${package_folder})
install(FILES ${PROJECT_BINARY_DIR}/benchauditConfigVersion.cmake DESTINATION ${package_folder})

# Installs, as `destination`, what the program prints for the given arguments.
function(benchaudit_install_printed destination)
  cmake_path(GET destination FILENAME name)
  cmake_path(GET destination PARENT_PATH folder)
  set(file ${PROJECT_BINARY_DIR}/printed/${name})
  list(JOIN ARGN " " arguments)
  install(CODE "file(MAKE_DIRECTORY \"${PROJECT_BINARY_DIR}/printed\")
    execute_process(COMMAND \"$<TARGET_FILE:benchaudit_cli>\" ${arguments} OUTPUT_FILE \"${file}\"
                    COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${file} DESTINATION ${folder})
endfunction()

if(NOT CMAKE_CROSSCOMPILING)
  benchaudit_install_printed(${CMAKE_INSTALL_MANDIR}/man1/benchaudit.1 man)
  benchaudit_install_printed(${CMAKE_INSTALL_DATADIR}/bash-completion/completions/benchaudit completion bash)
  benchaudit_install_printed(${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions/_benchaudit completion zsh)
  benchaudit_install_printed(${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d/benchaudit.fish completion fish)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB TGZ)
  set(CPACK_PACKAGE_CONTACT "The benchaudit project" CACHE STRING "The maintainer that packages name")
  set(CPACK_PACKAGE_DESCRIPTION "Recomputes the statistics, digests and results that a benchmark's output file
states, and reports each claim as verified, refuted or unverifiable.")
  set(CPACK_PACKAGE_FILE_NAME benchaudit-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION devel)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libclblast1, ocl-icd-libopencl1")
  set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_SOURCE_DIR}/cmake/LoadedLibraries.cmake)
  include(CPack)
endif()
