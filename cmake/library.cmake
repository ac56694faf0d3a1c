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

# A library may include its own headers and those of the libraries that it links, directly or not. They come before it.
function(tfreach_record_arrows target)
  file(RELATIVE_PATH reach ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  list(FILTER ARGN INCLUDE REGEX "^tfreach_")
  foreach(linked IN LISTS ARGN)
    get_target_property(below ${linked} TFREACH_REACH)
    list(APPEND reach ${below})
  endforeach()
  list(REMOVE_DUPLICATES reach)
  set_target_properties(${target} PROPERTIES TFREACH_REACH "${reach}")
  list(JOIN reach "," reach)
  set_property(GLOBAL APPEND_STRING PROPERTY TFREACH_LIBRARIES " ${reach}")
  file(GLOB_RECURSE code CONFIGURE_DEPENDS *.cpp *.hpp)
  set_property(GLOBAL APPEND PROPERTY TFREACH_CODE ${code})
endfunction()

# Makes the build of TARGET fail on an #include against those arrows. Call it after the last library.
function(tfreach_enforce_arrows target)
  get_property(libraries GLOBAL PROPERTY TFREACH_LIBRARIES)
  get_property(code GLOBAL PROPERTY TFREACH_CODE)
  set(stamp ${PROJECT_BINARY_DIR}/includes.checked)
  add_custom_command(
    OUTPUT ${stamp}
    COMMAND ${CMAKE_COMMAND} -DLIBRARIES=${libraries} -P cmake/check_includes.cmake
    COMMAND ${CMAKE_COMMAND} -E touch ${stamp}
    DEPENDS ${code} ${PROJECT_SOURCE_DIR}/cmake/check_includes.cmake
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMENT "Checking includes"
    VERBATIM)
  add_custom_target(check_includes DEPENDS ${stamp})
  add_dependencies(${target} check_includes)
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
  tfreach_record_arrows(tfreach_${name} ${ARGN})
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
