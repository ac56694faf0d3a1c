# What tests/e2e/test_functions_against_terraform.py compares with `terraform console`.
add_executable(console console/main.cpp)
target_link_libraries(console PRIVATE tfreach_read)
tfreach_unit_per_folder(console)

find_package(GTest)
if(NOT GTest_FOUND)
  message(STATUS "GoogleTest is not installed: the unit tests are left out")
  return()
endif()
include(GoogleTest)

# The helpers in tests/support, which any test may use.
file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support})
target_link_libraries(test_support PUBLIC tfreach_driver tfreach_query GTest::gmock)
target_compile_options(test_support PRIVATE -O0)
tfreach_unit_per_folder(test_support)

# One program for each folder of tests: tests/ingest/hcl builds ingest_hcl_test, linked to the library that it mirrors.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
foreach(source IN LISTS sources)
  get_filename_component(folder ${source} DIRECTORY)
  string(REPLACE "/" "_" program ${folder}_test)
  if(NOT TARGET ${program})
    string(REGEX MATCH "^[a-z]+" library ${folder})
    add_executable(${program})
    target_link_libraries(${program} PRIVATE test_support tfreach_${library} GTest::gtest_main)
    # Optimising the tests themselves would double the build and speed up nothing.
    target_compile_options(${program} PRIVATE -O0)
    gtest_discover_tests(${program} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
  endif()
  target_sources(${program} PRIVATE ${source})
  tfreach_unit_per_folder(${program})
endforeach()
