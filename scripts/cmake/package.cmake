# `cmake --install` and `cpack`. Nothing installed names the prefix, so the tree can be moved.
set(data ${CMAKE_INSTALL_DATADIR}/pufstation)

add_custom_command(
  OUTPUT pufstation.1.gz pufstation.bash
  COMMAND pufstation manual | gzip -9n > pufstation.1.gz
  COMMAND pufstation manual --format bash > pufstation.bash
  DEPENDS pufstation)
if(NOT PUFSTATION_SANITIZE)
  add_custom_target(manual ALL DEPENDS pufstation.1.gz pufstation.bash)
endif()

install(TARGETS pufstation)
install(FILES ${PROJECT_BINARY_DIR}/pufstation.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${PROJECT_BINARY_DIR}/pufstation.bash RENAME pufstation
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES host/daemon/pufstation.service DESTINATION lib/systemd/user)
install(FILES firmware/udev/60-pufstation.rules DESTINATION lib/udev/rules.d)
install(DIRECTORY proto rtl firmware DESTINATION ${data} USE_SOURCE_PERMISSIONS
        PATTERN CMakeLists.txt EXCLUDE PATTERN __pycache__ EXCLUDE)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs TYPE DOC PATTERN __pycache__ EXCLUDE)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The pufstation maintainers")
set(CPACK_PACKAGE_DESCRIPTION
    "Measures Arbiter, Bistable Ring and Hybrid Boolean Network PUFs on Cyclone 10 LP boards\nor simulated ones, stores the readouts in SQLite, and analyses them.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION electronics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Programs that it runs: for reports, for `emulate`, and for `program` and the Quartus build.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "gnuplot-nox | gnuplot-x11 | gnuplot-qt, umockdev")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "openfpgaloader, python3, sqlite3")
include(CPack)
