# Builds the current folder into the library tfreach_NAME, linked to the remaining arguments.
# Each .sql, .tsv and .html file in it becomes a header: "query/blast.sql.hpp" defines `embedded::blast_sql`.
function(tfreach_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  file(GLOB_RECURSE texts CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} *.sql *.tsv *.html)
  foreach(text IN LISTS texts)
    set(header ${PROJECT_BINARY_DIR}/embedded/${text}.hpp)
    add_custom_command(
      OUTPUT ${header}
      COMMAND ${CMAKE_COMMAND} -DINPUT=${PROJECT_SOURCE_DIR}/${text} -DOUTPUT=${header}
              -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
      DEPENDS ${PROJECT_SOURCE_DIR}/${text} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
      COMMENT "Embedding ${text}")
    list(APPEND sources ${header})
  endforeach()
  add_library(tfreach_${name} STATIC ${sources})
  target_link_libraries(tfreach_${name} PUBLIC ${ARGN})
endfunction()

# Writes the header FOLDER.hpp, with an array of that name that holds the folder's .sql files in the order of their names.
function(tfreach_sql_folder folder)
  file(GLOB files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${folder}/*.sql)
  foreach(file IN LISTS files)
    get_filename_component(name ${file} NAME)
    string(MAKE_C_IDENTIFIER ${name} name)
    string(APPEND includes "#include \"${file}.hpp\"\n")
    string(APPEND names "${name}, ")
  endforeach()
  file(RELATIVE_PATH header ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/${folder}.hpp)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/embedded/${header} CONTENT
       "#pragma once\n${includes}namespace tfreach::embedded {\ninline constexpr std::string_view ${folder}[] = {${names}};\n}\n")
endfunction()
