# Fixed folders, since the program finds share/mien and lib/mien relative to itself.
install(TARGETS mien DESTINATION bin)
install(TARGETS mien_opencv_io mien_pipewire DESTINATION lib/mien)
install(DIRECTORY "${MIEN_BUILD_DATA_DIR}" DESTINATION share
    FILE_PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)

string(TIMESTAMP release_day "%Y-%m-%d" UTC)
string(TIMESTAMP release_time "%a, %d %b %Y 00:00:00 +0000" UTC)
set(MIEN_MAINTAINER "The Mien maintainers <maintainers@example.org>" CACHE STRING "Who answers for the Debian package")
configure_file(app.mien.Mien.metainfo.xml . @ONLY)
file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/changelog" "mien (${PROJECT_VERSION}) stable; urgency=medium\n\n"
    "  * Mien ${PROJECT_VERSION}.\n\n -- ${MIEN_MAINTAINER}  ${release_time}\n")

# Debian wants these compressed, at the highest level and without a time stamp.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS mien.1)
foreach(file IN ITEMS "${CMAKE_CURRENT_SOURCE_DIR}/mien.1" "${CMAKE_CURRENT_BINARY_DIR}/changelog")
    cmake_path(GET file FILENAME name)
    execute_process(COMMAND gzip -9n INPUT_FILE "${file}" OUTPUT_FILE "${CMAKE_CURRENT_BINARY_DIR}/${name}.gz"
        COMMAND_ERROR_IS_FATAL ANY)
endforeach()

install(FILES mien.desktop DESTINATION share/applications)
install(FILES ../resources/mien.svg DESTINATION share/icons/hicolor/scalable/apps)
install(FILES ../resources/mien.png DESTINATION share/icons/hicolor/256x256/apps)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/app.mien.Mien.metainfo.xml" DESTINATION share/metainfo)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/mien.1.gz" DESTINATION share/man/man1)
install(FILES mien-watch.service DESTINATION lib/systemd/user)
install(FILES mien.bash DESTINATION share/bash-completion/completions RENAME mien)
install(FILES copyright ../README.md ../CHANGELOG.md ../CONTRIBUTING.md
    "${CMAKE_CURRENT_BINARY_DIR}/changelog.gz" DESTINATION share/doc/mien)
install(DIRECTORY ../docs DESTINATION share/doc/mien)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME mien)
set(CPACK_PACKAGE_CONTACT "${MIEN_MAINTAINER}")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "real-time face analysis that works offline")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Mien finds the faces in a camera, video or photo, and estimates each one's age,
gender and expression. It names the people whom you enrol, watches doors and
keeps attendance, sorts photos by person, hides bystanders and records.
The trained networks are included.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION video)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS "${PROJECT_BINARY_DIR}/lib/mien")
# What is loaded at run time, which the scan of the program can't see.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, qt6-wayland, fonts-dejavu-core")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ca-certificates, libsecret-1-0, qt6-gtk-platformtheme")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "pipewire-libcamera, v4l2loopback-dkms")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_OUTPUT_CONFIG_FILE "${PROJECT_BINARY_DIR}/CPackConfig.cmake")
include(CPack)
