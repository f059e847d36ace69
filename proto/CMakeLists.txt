set(generated ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated}/proto)

# wire.hpp: the RTL's constants, for C++.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS wire_pkg.sv)
file(READ wire_pkg.sv package)
string(REGEX MATCHALL "localparam [^;\n]* = [^;\n]*" parameters "${package}")
list(TRANSFORM parameters REPLACE "localparam logic .7:0. (.*) = 8'h(.*)"
     "inline constexpr std::uint8_t k\\1 = 0x\\2")
list(TRANSFORM parameters REPLACE "localparam int unsigned (.*)" "inline constexpr std::size_t k\\1")
list(JOIN parameters ";\n" constants)
file(CONFIGURE OUTPUT ${generated}/proto/wire.hpp CONTENT [[
#pragma once
#include <cstddef>
#include <cstdint>
namespace pufstation::wire {
@constants@;
}
]] @ONLY)

file(GLOB definitions CONFIGURE_DEPENDS *.proto)
foreach(definition IN LISTS definitions)
  cmake_path(GET definition STEM stem)
  set(output ${generated}/proto/${stem}.pb)
  add_custom_command(
    OUTPUT ${output}.cc ${output}.h
    COMMAND protobuf::protoc -I${PROJECT_SOURCE_DIR} --cpp_out=${generated} ${definition}
    DEPENDS ${definition} command_line.proto common.proto)
  list(APPEND sources ${output}.cc)
endforeach()
add_library(api STATIC ${sources})
target_compile_options(api PRIVATE -O1)
target_include_directories(api SYSTEM PUBLIC ${generated})
target_link_libraries(api PUBLIC protobuf::libprotobuf)
