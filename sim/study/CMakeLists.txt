# NumPy ships its generators as a static C library, for use from outside Python.
execute_process(
  COMMAND ${PUFSTATION_PYTHON} -c "import numpy; print(numpy.get_include(), end='')"
  OUTPUT_VARIABLE numpy_headers COMMAND_ERROR_IS_FATAL ANY)
find_library(NUMPY_RANDOM npyrandom PATHS ${numpy_headers}/../../random/lib REQUIRED)

pufstation_room(study physics bitflip TBB::tbb ${NUMPY_RANDOM})
target_include_directories(study SYSTEM PRIVATE ${numpy_headers})
