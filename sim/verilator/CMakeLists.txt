find_package(verilator REQUIRED)

add_library(verilator_runtime STATIC ${VERILATOR_ROOT}/include/verilated.cpp
                                     ${VERILATOR_ROOT}/include/verilated_threads.cpp)
target_include_directories(verilator_runtime SYSTEM PUBLIC ${VERILATOR_ROOT}/include
                                                           ${VERILATOR_ROOT}/include/vltstd)
target_compile_options(verilator_runtime PRIVATE -O1)
target_link_libraries(verilator_runtime PUBLIC Threads::Threads)

# pufstation_verilate(TOP): TOP.sv of this folder over rtl/station.f, as the library TOP_rtl.
# Its many generated files compile as one, which is quicker and lets the compiler inline them.
function(pufstation_verilate top)
  set(rtl ${PROJECT_SOURCE_DIR}/rtl)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${top})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${rtl}/* ${PROJECT_SOURCE_DIR}/proto/*.sv)
  add_custom_command(
    OUTPUT ${folder}/all.cpp ${folder}/V${top}.h
    COMMAND rm -rf ${folder}
    COMMAND ${VERILATOR_BIN} --cc -O3 --x-assign fast --x-initial fast --top-module ${top}
            --Mdir ${folder} -I${rtl} -F ${rtl}/station.f ${top}.sv
    COMMAND cat ${folder}/V${top}*.cpp > ${folder}/all.cpp
    DEPENDS ${sources} ${top}.sv
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMENT "Verilating ${top}")
  add_library(${top}_rtl STATIC ${folder}/all.cpp)
  target_include_directories(${top}_rtl SYSTEM PUBLIC ${folder})
  target_compile_options(${top}_rtl PRIVATE -fmacro-prefix-map=${folder}=${top})
  # Wide loads of words that were just stored one by one stall the processor.
  target_compile_options(${top}_rtl PUBLIC -fno-tree-vectorize)
  target_link_libraries(${top}_rtl PUBLIC verilator_runtime)
endfunction()

pufstation_verilate(simulated_board)
pufstation_room(verilator_board link physics)
target_link_libraries(verilator_board PRIVATE simulated_board_rtl)
# The RTL calls back into this room.
target_link_libraries(simulated_board_rtl INTERFACE verilator_board)
