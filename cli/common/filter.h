#ifndef PROFCONV_CLI_COMMON_FILTER_H_
#define PROFCONV_CLI_COMMON_FILTER_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "base/diagnostics.h"
#include "base/input.h"
#include "base/output.h"
#include "cli/common/console.h"
#include "cli/common/flags.h"
#include "profile/profile.h"

namespace profconv::cli {

// What a filter's --help says.
struct Usage {
  const char* name;
  const char* arguments;  // "[FILE]". A filter takes several only if this has "...".
  const char* summary;
  const char* examples;  // One command a line.
};

// What all filters do alike: the shared flags, input, output, messages and exit codes. A main makes
// one, declares its own flags, and calls one of the Run methods.
class Filter {
 public:
  explicit Filter(const Usage& usage);

  Flags& flags() { return flags_; }

  // Parses the command line, opens the output, writes what `make` gives, and exits. It does not
  // return, because freeing a large profile takes time that the user would wait for.
  [[noreturn]] void RunToProfile(int argc, char** argv,
                                 absl::FunctionRef<absl::StatusOr<Profile>()> make);

  // The same for a report, which may go to a terminal.
  [[noreturn]] void RunToText(int argc, char** argv,
                              absl::FunctionRef<absl::StatusOr<std::string>()> make);

  // The rest is for `make`.

  // The positional arguments and -i values.
  const std::vector<std::string>& arguments() const { return arguments_; }

  // The one argument, or else standard input.
  absl::StatusOr<Input> OpenInput();
  absl::StatusOr<Profile> ReadInputProfile();

  // Puts that input's name before the error of a library function, which sees only the profile.
  absl::Status AboutInput(const absl::Status& status) const;
  template <typename T>
  absl::StatusOr<T> AboutInput(absl::StatusOr<T> result) const {
    if (!result.ok()) return AboutInput(result.status());
    return result;
  }

  Diagnostics& diagnostics() { return console_; }
  int threads() const { return threads_; }
  bool writes_to_terminal() const { return output_->is_terminal(); }

  // Exits with status 2, for flags that do not go together.
  [[noreturn]] void UsageError(absl::string_view message);

 private:
  void Start(int argc, char** argv);
  void CheckStrict();
  void Check(const absl::Status& status);
  [[noreturn]] void Finish(const absl::Status& written);
  [[noreturn]] void PrintAndExit(absl::string_view text);
  [[noreturn]] void Exit(int status);

  Usage usage_;
  Flags flags_;
  Console console_;
  std::vector<std::string> arguments_;
  std::string input_name_;
  std::string output_path_ = "-";
  bool force_ = false;
  bool strict_ = false;
  int threads_ = 0;
  std::unique_ptr<Output> output_;
};

}  // namespace profconv::cli

#endif  // PROFCONV_CLI_COMMON_FILTER_H_
