tfreach_library(cli tfreach_driver tfreach_query tfreach_preview CLI11::CLI11 simdjson::simdjson)

add_executable(tfreach main.cpp)
target_link_libraries(tfreach PRIVATE tfreach_cli)
set_target_properties(tfreach PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} UNITY_BUILD OFF)
add_custom_command(
  TARGET tfreach POST_BUILD
  COMMAND tfreach manual --format man > tfreach.1
  COMMAND tfreach completion bash > tfreach.bash
  COMMAND tfreach completion zsh > tfreach.zsh
  COMMAND tfreach completion fish > tfreach.fish)

# Each file in commands/ defines the command of its name.
file(GLOB commands CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/commands commands/*.cpp)
list(TRANSFORM commands REPLACE "(.*)\\.cpp" "TFREACH_COMMAND(\\1)\n")
list(JOIN commands "" commands)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/embedded/cli/commands.inc CONTENT "${commands}")
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/embedded/cli/version.hpp CONTENT
     "#pragma once\nnamespace tfreach::cli {\ninline constexpr const char* version = \"${PROJECT_VERSION}\";\n}\n")
