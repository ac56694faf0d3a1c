#include "cli/run.hpp"

int main(int count, char** words) { return tfreach::cli::run({words + 1, words + count}); }
