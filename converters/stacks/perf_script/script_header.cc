#include "converters/stacks/perf_script/script_header.h"

#include <cstddef>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "converters/perf/command/command_comment.h"

namespace profconv::stacks {

absl::string_view ScriptHeader::Read(absl::string_view line) {
  if (absl::StartsWith(line, "# ========")) is_open_ = !is_open_;
  if (absl::ConsumePrefix(&line, "# event : name = ")) return line.substr(0, line.find(", "));
  constexpr size_t kMostComments = 256;  // The texts of many recordings may have been joined.
  if (profile_.comments.size() >= kMostComments) return {};
  if (absl::ConsumePrefix(&line, "# cmdline : ")) {
    AddCommandComment(line, keep_arguments_, profile_);
    return {};
  }
  constexpr std::pair<const char*, const char*> kComments[] = {{"# hostname : ", "host: "},
                                                               {"# os release : ", "kernel: "},
                                                               {"# perf version : ", "perf: "}};
  for (const auto& [prefix, key] : kComments) {
    if (absl::ConsumePrefix(&line, prefix)) profile_.AddComment(absl::StrCat(key, line));
  }
  return {};
}

}  // namespace profconv::stacks
