tfreach_library(cli tfreach_ingest tfreach_query CLI11::CLI11 Threads::Threads)

add_executable(tfreach main.cpp)
target_link_libraries(tfreach PRIVATE tfreach_cli)
set_target_properties(tfreach PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
