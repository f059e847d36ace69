pufstation_fuzzer(request "$<LINK_LIBRARY:WHOLE_ARCHIVE,daemon>")
set_target_properties(request_fuzz PROPERTIES LINK_LIBRARY_OVERRIDE "WHOLE_ARCHIVE,daemon")
