pkg_check_modules(umockdev REQUIRED IMPORTED_TARGET GLOBAL umockdev-1.0)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main.cpp$")
add_library(emulator STATIC ${sources})
pufstation_configure(emulator)
target_link_libraries(emulator PUBLIC link physics PkgConfig::umockdev Threads::Threads)

# A program of its own beside pufstation, so that no other command pays for loading GLib.
add_executable(pufstation-emulator main.cpp)
pufstation_configure(pufstation-emulator)
target_link_libraries(pufstation-emulator PRIVATE emulator api verilator_board)
set_target_properties(pufstation-emulator PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS pufstation-emulator)
add_dependencies(pufstation pufstation-emulator)
