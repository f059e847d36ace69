# One CTest entry for each file, so that they run side by side.
file(GLOB files CONFIGURE_DEPENDS test_*.py)
foreach(file IN LISTS files)
  cmake_path(GET file STEM name)
  string(REPLACE "test_" "system_" name ${name})
  add_test(NAME ${name} COMMAND ${PROJECT_SOURCE_DIR}/build/venv/bin/python -m pytest ${file}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "PUFSTATION_BUILD=${PROJECT_BINARY_DIR}"
                                          TIMEOUT 1800)
endforeach()
