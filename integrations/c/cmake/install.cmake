# The package files hold only relative paths, so `cmake --install --prefix` works, and the result can be moved.

install(FILES include/framestamp.h include/framestamp_sdl.h TYPE INCLUDE)
install(FILES "${built}/${framestamp_static}" TYPE LIB)
if(WIN32)
    install(FILES "${built}/${framestamp_import}" TYPE LIB)
    install(PROGRAMS "${built}/${framestamp_shared}" TYPE BIN)
else()
    install(PROGRAMS "${built}/${framestamp_shared}" TYPE LIB)
endif()

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/framestamp")
configure_package_config_file(cmake/config.cmake.in framestamp-config.cmake
    INSTALL_DESTINATION "${package_dir}"
    PATH_VARS CMAKE_INSTALL_BINDIR CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR)
write_basic_package_version_file(framestamp-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES
    cmake/targets.cmake
    "${PROJECT_BINARY_DIR}/framestamp-config.cmake"
    "${PROJECT_BINARY_DIR}/framestamp-config-version.cmake"
    DESTINATION "${package_dir}")

file(RELATIVE_PATH pc_include_dir "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
list(TRANSFORM framestamp_system_libraries REPLACE "^([a-z].*)$" "-l\\1" OUTPUT_VARIABLE pc_system_libraries)
list(JOIN pc_system_libraries " " pc_system_libraries)
configure_file(cmake/framestamp.pc.in framestamp.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/framestamp.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
