add_subdirectory(language)
add_subdirectory(workspace)
add_subdirectory(read)
add_subdirectory(analysis)

# The pipeline, which alone knows both the readers and the analysis.
tfreach_library(ingest tfreach_read tfreach_analysis)
