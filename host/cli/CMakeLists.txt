find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(pufstation ${sources})
pufstation_configure(pufstation)
set_target_properties(pufstation PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set_source_files_properties(arguments.cpp PROPERTIES COMPILE_DEFINITIONS
                            PUFSTATION_VERSION="${PROJECT_VERSION}")
# Operations and text views register themselves, so nothing refers to their objects.
target_link_libraries(pufstation PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,daemon,report>" CLI11::CLI11)
set_target_properties(pufstation PROPERTIES LINK_LIBRARY_OVERRIDE "WHOLE_ARCHIVE,daemon,report")
