# Folder db/NNN holds the migration to schema version NNN; its files run in order of name.
file(GLOB scripts CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/db/*/*.sql)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scripts})
foreach(script IN LISTS scripts)
  string(REGEX REPLACE ".*/0*([0-9]+)/[^/]*$" "\\1" version ${script})
  file(READ ${script} sql)
  string(APPEND entries "{${version}, R\"sql(${sql})sql\"},\n")
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/db/migrations.inc CONTENT "@entries@" @ONLY)

pufstation_room(store bits SQLite::SQLite3 PkgConfig::xxhash Threads::Threads)
set_source_files_properties(runs.cpp PROPERTIES COMPILE_DEFINITIONS
                            PUFSTATION_VERSION="${PROJECT_VERSION}")
