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
  const char* examples;           // One command a line.
  const char* subject = nullptr;  // What the first argument is, if it is no input: "a function".
};

// What all filters do alike: the shared flags, input, output, messages and exit codes. A main makes
// one, declares its own flags, and calls one of the Run methods.
class Filter {
 public:
  explicit Filter(const Usage& usage);

  Flags& flags() { return flags_; }

  // Parses the command line, opens the output, lets `work` write to it, and exits. It does not
  // return, because freeing a large profile takes time that the user would wait for.
  [[noreturn]] void Run(int argc, char** argv, absl::FunctionRef<absl::Status(Sink&)> work);

  // The same for what writes one profile.proto, and for a report in one piece.
  [[noreturn]] void RunToProfile(int argc, char** argv,
                                 absl::FunctionRef<absl::StatusOr<Profile>()> make);
  [[noreturn]] void RunToText(int argc, char** argv,
                              absl::FunctionRef<absl::StatusOr<std::string>()> make);

  // The rest is for `work` and `make`.

  const std::string& subject() const { return subject_; }  // See Usage.

  // The other positional arguments, and -i values.
  const std::vector<std::string>& arguments() const { return arguments_; }

  // The one argument, or else "-" for standard input. That must not be a terminal.
  std::string InputPath();

  // Puts the name of that input before the error of a library function, which sees only the
  // profile.
  absl::Status AboutInput(const absl::Status& status) const;
  template <typename T>
  absl::StatusOr<T> AboutInput(absl::StatusOr<T> result) const {
    if (!result.ok()) return AboutInput(result.status());
    return result;
  }

  Diagnostics& diagnostics() { return console_; }
  int threads() const { return threads_; }
  bool writes_to_terminal() const { return output_->is_terminal(); }

  const std::string& output_path() const { return output_path_; }  // "-" is standard output.

  // For binary output. Exits if it would go to a terminal.
  void RefuseTerminal();

  // The status to exit with once the output is in place.
  void set_exit_status(int status) { exit_status_ = status; }

  // Exits with status 2, for flags that do not go together.
  [[noreturn]] void UsageError(absl::string_view message);

 private:
  class CheckedOutput;

  void Start(int argc, char** argv);
  void CheckStrict();
  void Check(const absl::Status& status);
  [[noreturn]] void PrintAndExit(absl::string_view text);
  [[noreturn]] void Exit(int status);

  Usage usage_;
  Flags flags_;
  Console console_;
  std::vector<std::string> arguments_;
  std::string subject_;
  std::string output_path_ = "-";
  bool force_ = false;
  bool strict_ = false;
  int threads_ = 0;
  int exit_status_ = 0;
  std::unique_ptr<Output> output_;
};

}  // namespace profconv::cli

#endif  // PROFCONV_CLI_COMMON_FILTER_H_
