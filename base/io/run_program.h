#ifndef PROFCONV_BASE_IO_RUN_PROGRAM_H_
#define PROFCONV_BASE_IO_RUN_PROGRAM_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace profconv {

// Runs a program, found on PATH and without a shell, on `input`, and gives its standard output.
// If it is missing, the error's code is kNotFound. If it fails, the error has the first line of its
// standard error, which is otherwise dropped. `settings`, each NAME=VALUE, replace the
// environment's.
absl::StatusOr<std::string> RunProgram(std::vector<std::string> arguments, absl::string_view input,
                                       std::vector<std::string> settings = {});

}  // namespace profconv

#endif  // PROFCONV_BASE_IO_RUN_PROGRAM_H_
