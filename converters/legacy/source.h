#ifndef PROFCONV_CONVERTERS_LEGACY_SOURCE_H_
#define PROFCONV_CONVERTERS_LEGACY_SOURCE_H_

#include <cstddef>
#include <cstdint>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "base/diagnostics.h"
#include "base/input.h"
#include "base/io/line_reader.h"
#include "base/reason.h"

namespace profconv::legacy {

// The input as lines or as bytes, and the messages about it. A fault in reading looks like the end
// of the input until Finish.
class Source {
 public:
  Source(Input& input, Diagnostics& diagnostics)
      : input_(input), diagnostics_(diagnostics), lines_(input) {}

  // Gives the next line, without blanks around it. It lives until the next read.
  bool NextLine(absl::string_view& line);

  // The same, but for a line that is not blank.
  bool Next(absl::string_view& line);

  // Has the last line given again.
  void Unread() { is_unread_ = true; }

  // The coming bytes: at least `size`, unless the input ends first.
  absl::string_view Peek(size_t size);
  void Consume(size_t size);
  uint64_t position() const { return input_.position(); }

  // Warns that the last line is left out. But the header of another profile looks like the end of
  // the input, as that of a binary one does, until StartNextProfile.
  void Reject(absl::string_view expected);
  bool has_rejected() const { return rejected_ > 0; }

  // Gives false if the input has really ended.
  bool StartNextProfile();

  // These name the input.
  void Warning(absl::string_view message);
  void Note(absl::string_view message);
  void NoteFor(const Reason& reason, absl::string_view message);

  // For content that nothing can be read without. It names the last line, if the input is text.
  absl::Status Error(absl::string_view problem) const;

  // Warns of an early end, unless a fault in reading explains it.
  void WarnCutShort(absl::string_view sign);

  // Damaged gzip data is a warning here, and any other fault an error.
  absl::Status Finish();

 private:
  bool StartsBinaryProfile();
  bool ReadLine();
  std::string Place() const;
  void ShowProgress();

  Input& input_;
  Diagnostics& diagnostics_;
  LineReader lines_;
  absl::string_view line_;
  bool is_unread_ = false;
  bool has_ended_ = false;
  bool has_next_profile_ = false;
  bool has_binary_ = false;  // Line numbers then mean nothing to the user.
  uint64_t rejected_ = 0;
  uint32_t reads_ = 0;
  absl::Status fault_;
};

}  // namespace profconv::legacy

#endif  // PROFCONV_CONVERTERS_LEGACY_SOURCE_H_
