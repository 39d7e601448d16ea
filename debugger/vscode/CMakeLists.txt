# add_vsix(NAME FILE VDB_COMMAND): packages the VS Code extension, which is a zip file.
function(add_vsix name file VDB_COMMAND)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${name})
  configure_file(extension.vsixmanifest.in ${folder}/extension.vsixmanifest @ONLY)
  configure_file(package.json.in ${folder}/extension/package.json @ONLY)
  configure_file(extension.js ${folder}/extension/extension.js COPYONLY)
  set(members extension.vsixmanifest extension/package.json extension/extension.js)
  list(TRANSFORM members PREPEND ${folder}/ OUTPUT_VARIABLE inputs)
  cmake_path(GET file PARENT_PATH destination)
  add_custom_command(OUTPUT ${file}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${destination}
    COMMAND ${CMAKE_COMMAND} -E tar cf ${file} --format=zip ${members}
    DEPENDS ${inputs}
    WORKING_DIRECTORY ${folder}
    COMMENT "Packaging the VS Code extension"
    VERBATIM)
  add_custom_target(${name} DEPENDS ${file})
  add_dependencies(vdb ${name})
endfunction()

# The build folder's extension runs that folder's vdb, and the installed one the vdb on PATH.
set(installed ${CMAKE_CURRENT_BINARY_DIR}/vitro.vsix)
add_vsix(vsix ${PROJECT_BINARY_DIR}/share/vitro/vitro.vsix ${PROJECT_BINARY_DIR}/bin/vdb)
add_vsix(installed-vsix ${installed} vdb)
install(FILES ${installed} DESTINATION share/vitro)
