if(NOT BENCHAUDIT_INSTALL)
  return()
endif()

foreach(name installed packages fetch_content)
  add_test(NAME install.${name} COMMAND ${BENCHAUDIT_PYTHON} -B -m unittest test_${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_property(TEST install.${name} PROPERTY ENVIRONMENT
    BENCHAUDIT=${PROJECT_BINARY_DIR}/benchaudit PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli CXX=${CMAKE_CXX_COMPILER})
endforeach()
# A program that links a sanitised library needs the same flags.
set_property(TEST install.installed APPEND PROPERTY ENVIRONMENT "CXXFLAGS=${CMAKE_CXX_FLAGS}")
# It builds the whole project again.
set_tests_properties(install.fetch_content PROPERTIES LABELS slow TIMEOUT 3600)
