pufstation_verilate(units)
pufstation_tests(rtl units_rtl physics Boost::headers)

foreach(name fabrics firmware timed_board)
  add_test(NAME rtl_${name} COMMAND ${PUFSTATION_PYTHON} -m pytest tests/rtl/test_${name}.py
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(rtl_${name} PROPERTIES ENVIRONMENT PYTHONPATH=firmware TIMEOUT 900)
endforeach()
