# What `cmake --install` puts in place, and the .deb that `cpack` makes of it.
include(GNUInstallDirs)

set(made ${PROJECT_BINARY_DIR}/packaging)
file(MAKE_DIRECTORY ${made})
set(man_pages ${PROJECT_SOURCE_DIR}/man/coremodels.1 ${PROJECT_SOURCE_DIR}/man/coremodels.yaml.5)
add_custom_command(
  OUTPUT ${made}/coremodels.1.gz ${made}/coremodels.yaml.5.gz ${made}/coremodels ${made}/_coremodels ${made}/coremodels.fish
  COMMAND ${CMAKE_COMMAND} -E copy ${man_pages} .
  COMMAND gzip -9nf coremodels.1 coremodels.yaml.5
  COMMAND $<TARGET_FILE:coremodels> completion bash -o coremodels
  COMMAND $<TARGET_FILE:coremodels> completion zsh -o _coremodels
  COMMAND $<TARGET_FILE:coremodels> completion fish -o coremodels.fish
  DEPENDS coremodels ${man_pages}
  WORKING_DIRECTORY ${made})
add_custom_target(help_files ALL DEPENDS ${made}/coremodels.1.gz)

install(TARGETS coremodels)
install(FILES ${made}/coremodels.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${made}/coremodels.yaml.5.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man5)
install(FILES ${made}/coremodels DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES ${made}/_coremodels DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
install(FILES ${made}/coremodels.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
install(FILES README.md LICENSE TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(CODE "execute_process(COMMAND \"${PROJECT_SOURCE_DIR}/packaging/licences\" \"${made}/licences\"
                              COMMAND_ERROR_IS_FATAL ANY)")
install(DIRECTORY ${made}/licences TYPE DOC)
install(DIRECTORY docs ci-examples TYPE DOC USE_SOURCE_PERMISSIONS)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The coremodels project" CACHE STRING "The Maintainer field of the .deb")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "schema converter and CI gate for a data estate")
set(CPACK_PACKAGE_DESCRIPTION "Converts schemas between seventeen formats and says what each conversion loses.
Keeps a governed graph of Airbyte, Airflow, Snowflake and dbt in a local file,
and fails a CI job when a change breaks it.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Loaded on first use, so dpkg-shlibdeps does not see them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libcurl4, libcjose0")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ca-certificates, git")
include(CPack)
