# A room is a folder with one job and one CMake target (docs/architecture.md).

function(pufstation_add_rooms parent)
  file(GLOB lists CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${parent}/*/CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH room)
    add_subdirectory(${room})
  endforeach()
endfunction()

function(pufstation_configure target)
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR})
  target_include_directories(${target} SYSTEM PUBLIC ${PROJECT_BINARY_DIR}/generated)
  target_compile_options(${target} PRIVATE ${PUFSTATION_WARNINGS})
endfunction()

# pufstation_room(NAME LIBRARY...): every .cpp below this folder, as the library NAME.
function(pufstation_room name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(${name} STATIC ${sources})
  pufstation_configure(${name})
  target_link_libraries(${name} PUBLIC ${ARGN})
  set_property(GLOBAL APPEND PROPERTY PUFSTATION_ROOMS ${name})
endfunction()

# pufstation_tests(NAME LIBRARY...): every *_test.cpp in this folder, as the program NAME_test.
# Tests run in the project's root, so they open data as "tests/data/...".
function(pufstation_tests name)
  file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
  add_executable(${name}_test ${sources})
  pufstation_configure(${name}_test)
  target_compile_options(${name}_test PRIVATE -Og)
  target_link_libraries(${name}_test PRIVATE ${ARGN} GTest::gmock GTest::gtest_main rapidcheck)
  add_test(NAME ${name} COMMAND ${name}_test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1" TIMEOUT 900)
endfunction()

# pufstation_fuzzer(NAME LIBRARY...): NAME_fuzz.cpp, built by the address preset.
function(pufstation_fuzzer name)
  if(PUFSTATION_FUZZ)
    add_executable(${name}_fuzz ${name}_fuzz.cpp)
    target_link_options(${name}_fuzz PRIVATE -fsanitize=fuzzer)
    add_dependencies(fuzzers ${name}_fuzz)
  else()
    add_library(${name}_fuzz OBJECT ${name}_fuzz.cpp) # still compiled and linted
  endif()
  pufstation_configure(${name}_fuzz)
  target_link_libraries(${name}_fuzz PRIVATE ${ARGN})
endfunction()
