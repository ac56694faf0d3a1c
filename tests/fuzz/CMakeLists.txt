# Only the `fuzz` preset builds these; scripts/fuzz runs them.
add_library(fuzz_harness OBJECT harness.cpp)
target_link_libraries(fuzz_harness PUBLIC tfreach_ingest)
foreach(reader IN ITEMS address dot hcl json mcp)
  add_executable(fuzz_${reader} ${reader}.cpp)
  target_link_libraries(fuzz_${reader} PRIVATE fuzz_harness)
  target_link_options(fuzz_${reader} PRIVATE -fsanitize=fuzzer)
endforeach()
target_link_libraries(fuzz_mcp PRIVATE tfreach_cli)
