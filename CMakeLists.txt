cmake_minimum_required(VERSION 3.25)
project(tfreach VERSION 1.0.0 DESCRIPTION "Dependencies and blast radius for a Terraform estate" LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
if(CMAKE_BUILD_TYPE STREQUAL "Release")
  option(CMAKE_UNITY_BUILD "Compile each folder as one unit" ON)
endif()

option(TFREACH_WERROR "Treat warnings as errors" OFF)
option(TFREACH_TESTS "Build the unit tests, where GoogleTest is installed" ON)
option(TFREACH_FUZZERS "Build the libFuzzer targets, as the fuzz preset does" OFF)

# Designated initializers leave out the members that keep their defaults.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers $<$<BOOL:${TFREACH_WERROR}>:-Werror>)
include_directories(${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/embedded)

include(cmake/dependencies.cmake)
include(cmake/library.cmake)

add_subdirectory(schema)
add_subdirectory(ingest)
add_subdirectory(store)
add_subdirectory(query)
add_subdirectory(cli)
include(cmake/package.cmake)

if(TFREACH_FUZZERS)
  add_subdirectory(tests/fuzz)
endif()
if(TFREACH_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
