# Run by CPack. dpkg-shlibdeps cannot see the libraries that are loaded on first use, so this adds them to the
# .deb's dependencies: each is the versioned package that its development package depends on.
if(NOT CPACK_GENERATOR STREQUAL DEB)
  return()
endif()
foreach(library libgit2 libarchive libopenblas)
  execute_process(COMMAND dpkg-query --show "--showformat=\${Depends}" ${library}-dev
                  OUTPUT_VARIABLE depends COMMAND_ERROR_IS_FATAL ANY)
  if(NOT depends MATCHES "${library}-?[0-9][-a-z0-9.]*")
    message(FATAL_ERROR "Cannot tell which package holds the library of ${library}-dev")
  endif()
  list(APPEND loaded_packages ${CMAKE_MATCH_0})
endforeach()
list(JOIN loaded_packages ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
