#ifndef PROFCONV_TESTS_STACKS_CONVERSION_H_
#define PROFCONV_TESTS_STACKS_CONVERSION_H_

// For the unit tests of readers of text.

#include <cstddef>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/string_view.h"
#include "base/diagnostics.h"
#include "base/input.h"
#include "base/reason.h"
#include "profile/profile.h"

namespace profconv {

// All that a reader gave and said. The profile is empty after an error.
struct Converted : Diagnostics {
  void Warning(absl::string_view message) override { absl::StrAppend(&warnings, message, "\n"); }
  void Note(absl::string_view message) override { absl::StrAppend(&notes, message, "\n"); }
  void NoteFor(const Reason& why, absl::string_view message) override {
    reason = why;
    Note(message);
  }

  // The error and the warnings: empty if the input was read whole.
  std::string problems() const { return absl::StrCat(status.message(), warnings); }

  absl::Status status;
  Profile profile;
  std::string warnings;
  std::string notes;
  Reason reason;  // Of the last note that had one.
};

// The input's name is "in".
template <typename Options>
Converted ConvertText(absl::StatusOr<Profile> (*convert)(Input&, Diagnostics&, const Options&),
                      absl::string_view text, const Options& options = {}) {
  Converted result;
  Input input = Input::FromBytes(std::string(text), "in");
  absl::StatusOr<Profile> profile = convert(input, result, options);
  result.status = profile.status();
  if (profile.ok()) result.profile = *std::move(profile);
  return result;
}

// An ASCII text as people save it.
inline std::vector<std::string> WaysOfSaving(absl::string_view text) {
  std::string utf16 = "\xff\xfe";
  for (const char c : text) utf16 += {c, '\0'};
  return {absl::StrCat("\xef\xbb\xbf", absl::StrReplaceAll(text, {{"\n", "\r\n"}})),
          absl::StrReplaceAll(text, {{"\n", "\r"}}),
          absl::StrCat("\n", absl::StrReplaceAll(text, {{"\n", " \n\n"}})),
          std::string(absl::StripTrailingAsciiWhitespace(text)), utf16};
}

// The text cut at each byte, and then with one byte after another replaced.
inline std::vector<std::string> WaysOfDamage(absl::string_view text) {
  constexpr absl::string_view kBytes = "\n\t\xff -:@#()[/<09";
  std::minstd_rand dice(text.size());
  std::vector<std::string> texts;
  for (size_t at = 0; at < text.size(); ++at) {
    texts.emplace_back(text.substr(0, at));
    texts.emplace_back(text)[at] = kBytes[dice() % kBytes.size()];
  }
  return texts;
}

}  // namespace profconv

#endif  // PROFCONV_TESTS_STACKS_CONVERSION_H_
