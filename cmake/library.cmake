# In a unity build each folder of TARGET's sources is one unit: most of a small file's cost is the headers that it shares
# with its neighbours. So a name in an anonymous namespace must be unique within its folder.
function(tfreach_unit_per_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP UNITY_BUILD_CODE_BEFORE_INCLUDE
                                             "// NOLINTNEXTLINE(bugprone-suspicious-include)")
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    string(MAKE_C_IDENTIFIER ${folder} unit)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${unit})
  endforeach()
endfunction()

# Builds the current folder into the library tfreach_NAME, linked to the remaining arguments.
# Each .sql, .tsv and .html file in it becomes a header: "query/blast.sql.hpp" defines `embedded::blast_sql`.
function(tfreach_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  # A subfolder with a CMakeLists.txt is a library of its own.
  file(GLOB libraries */CMakeLists.txt)
  foreach(library IN LISTS libraries)
    cmake_path(GET library PARENT_PATH folder)
    file(GLOB_RECURSE theirs ${folder}/*.cpp)
    list(REMOVE_ITEM sources ${theirs})
  endforeach()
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
  tfreach_unit_per_folder(tfreach_${name})
  if(TFREACH_PRECOMPILE)
    target_precompile_headers(tfreach_${name} PRIVATE <algorithm> <filesystem> <functional> <map> <memory> <optional> <set>
                              <span> <string> <unordered_map> <unordered_set> <variant> <vector> <fmt/format.h>)
  endif()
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
