# The program describes itself, so these cannot fall out of step with it.
set(described ${PROJECT_BINARY_DIR}/limn.1 ${PROJECT_BINARY_DIR}/scene.schema.json ${PROJECT_BINARY_DIR}/limn.bash)
add_custom_command(
  OUTPUT ${described}
  COMMAND limn manual > limn.1
  COMMAND limn schema > scene.schema.json
  COMMAND limn completion > limn.bash
  DEPENDS limn)
add_custom_target(descriptions ALL DEPENDS ${described})

install(TARGETS limn)
install(FILES ${PROJECT_BINARY_DIR}/limn.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${PROJECT_BINARY_DIR}/scene.schema.json DESTINATION ${CMAKE_INSTALL_DATADIR}/limn)
install(FILES ${PROJECT_BINARY_DIR}/limn.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME limn)
install(DIRECTORY scenes cluster DESTINATION ${CMAKE_INSTALL_DATADIR}/limn USE_SOURCE_PERMISSIONS)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The limn authors")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# These are opened at run time, so dpkg-shlibdeps cannot see them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libegl1, libegl-mesa0, libgl1-mesa-dri, libassimp${assimp_major}, libembree3-3, libzip${zip_major}, fonts-dejavu-core")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ffmpeg)
include(CPack)
