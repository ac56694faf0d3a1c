# `cmake --install`, and the .deb and the tarball of `cpack`.
include(GNUInstallDirs)
set(data ${CMAKE_INSTALL_DATADIR})

# The tarball brings the libraries that a Linux system may lack. The .deb depends on Debian's instead.
set(bundled lib/tfreach)
set_target_properties(tfreach PROPERTIES INSTALL_RPATH "$ORIGIN/../${bundled}")
install(TARGETS tfreach RUNTIME_DEPENDENCY_SET libraries)
install(RUNTIME_DEPENDENCY_SET libraries
        PRE_EXCLUDE_REGEXES "^(ld-linux|lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.so)"
        DESTINATION ${bundled} COMPONENT libraries EXCLUDE_FROM_ALL)
foreach(package libarchive-dev libbz2-1.0 libcli11-dev libfmt-dev liblzma5 libre2-dev libsimdjson-dev libsqlite3-dev
                libgmp10 libmpfr6
                libsqlitecpp-dev libutf8proc-dev libxxhash-dev libyaml-dev libzstd1 nettle-dev rapidjson-dev zlib1g)
  file(REAL_PATH /usr/share/doc/${package}/copyright notice)
  install(FILES ${notice} DESTINATION ${CMAKE_INSTALL_DOCDIR}/licences RENAME ${package} OPTIONAL)
endforeach()

# The program writes these itself: see cli/CMakeLists.txt.
set(made ${PROJECT_BINARY_DIR}/cli)
install(FILES ${made}/tfreach.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${made}/tfreach.bash DESTINATION ${data}/bash-completion/completions RENAME tfreach)
install(FILES ${made}/tfreach.zsh DESTINATION ${data}/zsh/vendor-completions RENAME _tfreach)
install(FILES ${made}/tfreach.fish DESTINATION ${data}/fish/vendor_completions.d)

# Each script stays beside its Python package, and is linked from bin/.
install(DIRECTORY scripts/terraform_export scripts/provider_probe examples DESTINATION ${data}/tfreach
        PATTERN __pycache__ EXCLUDE)
foreach(script export probe)
  install(PROGRAMS scripts/${script} DESTINATION ${data}/tfreach)
  file(RELATIVE_PATH installed ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/tfreach/${script})
  file(CREATE_LINK ${installed} ${made}/tfreach-${script} SYMBOLIC)
  install(FILES ${made}/tfreach-${script} TYPE BIN)
endforeach()

# Not only among the docs, which a slim system leaves out.
install(FILES docs/datasette.json DESTINATION ${data}/tfreach)

file(GLOB pages CONFIGURE_DEPENDS *.md)
install(FILES LICENSE ${pages} TYPE DOC)
install(DIRECTORY docs TYPE DOC)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The tfreach authors")
set(CPACK_PACKAGE_DESCRIPTION
    "Loads Terraform and OpenTofu exports into one SQLite file, and tells\nwhat a replacement would do in every workspace.")
set(CPACK_PACKAGE_FILE_NAME tfreach-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_LIST_DIR}/tarball.cmake)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION admin)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "git, python3")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "sqlite3, graphviz, python3-grpcio, python3-msgpack, python3-protobuf")
include(CPack)
