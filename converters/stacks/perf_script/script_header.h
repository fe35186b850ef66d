#ifndef PROFCONV_CONVERTERS_STACKS_PERF_SCRIPT_SCRIPT_HEADER_H_
#define PROFCONV_CONVERTERS_STACKS_PERF_SCRIPT_SCRIPT_HEADER_H_

#include "absl/strings/string_view.h"
#include "converters/stacks/options.h"
#include "profile/profile.h"

namespace profconv::stacks {

// Makes a profile's comments of what `perf script --header` prints between two "# ========".
class ScriptHeader {
 public:
  ScriptHeader(const StacksOptions& options, Profile& profile)
      : keep_arguments_(options.keep_arguments), profile_(profile) {}

  // Takes a line that starts with "#", and gives the name of the event that it lists, if any.
  absl::string_view Read(absl::string_view line);

  // Whether the first rule has come, and not yet the second.
  bool is_open() const { return is_open_; }
  void Close() { is_open_ = false; }

 private:
  const bool keep_arguments_;
  Profile& profile_;
  bool is_open_ = false;
};

}  // namespace profconv::stacks

#endif  // PROFCONV_CONVERTERS_STACKS_PERF_SCRIPT_SCRIPT_HEADER_H_
