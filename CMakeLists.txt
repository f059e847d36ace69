cmake_minimum_required(VERSION 3.25)
project(pufstation VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Measurement station for physically unclonable functions")

option(PUFSTATION_TESTS "Build the tests" ON)
option(PUFSTATION_FUZZ "Build the libFuzzer targets (needs Clang)" OFF)
set(PUFSTATION_SANITIZE "" CACHE STRING "Value for -fsanitize")

include(GNUInstallDirs)
include(scripts/cmake/compiler.cmake)
include(scripts/cmake/libraries.cmake)
include(scripts/cmake/rooms.cmake)

add_subdirectory(proto)
pufstation_add_rooms(host)
pufstation_add_rooms(sim)

# The daemon's operations are where all other rooms meet.
get_property(rooms GLOBAL PROPERTY PUFSTATION_ROOMS)
list(REMOVE_ITEM rooms daemon report)
target_link_libraries(daemon PUBLIC ${rooms})

include(scripts/cmake/package.cmake)

if(PUFSTATION_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)
  find_package(rapidcheck REQUIRED)
  add_custom_target(fuzzers)
  pufstation_add_rooms(tests)
endif()
