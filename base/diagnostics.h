#ifndef PROFCONV_BASE_DIAGNOSTICS_H_
#define PROFCONV_BASE_DIAGNOSTICS_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "base/reason.h"

namespace profconv {

// Where the library says what is not an error. This base class discards everything.
//
// A message is one line without a final newline. The library calls one method at a time, though not
// always from the caller's thread, and gives messages in the same order at any number of threads.
class Diagnostics {
 public:
  virtual ~Diagnostics() = default;

  // The result lacks something that the input should have given: lost samples, a rebuilt binary.
  virtual void Warning(absl::string_view /*message*/) {}

  // Worth knowing, but nothing went wrong: a binary has no symbols.
  virtual void Note(absl::string_view /*message*/) {}

  // The same two, for what the user can do something about. A program overrides these to add its
  // own remedy, such as the name of a flag.
  virtual void WarningFor(const Reason& /*reason*/, absl::string_view message) { Warning(message); }
  virtual void NoteFor(const Reason& /*reason*/, absl::string_view message) { Note(message); }

  // Called often during long work. `total` is 0 where it is unknown; `done` then counts bytes.
  virtual void Progress(absl::string_view /*stage*/, uint64_t /*done*/, uint64_t /*total*/) {}
};

// Keeps the messages for the caller to read afterwards.
class CollectedDiagnostics : public Diagnostics {
 public:
  void Warning(absl::string_view message) override { warnings_.emplace_back(message); }
  void Note(absl::string_view message) override { notes_.emplace_back(message); }

  const std::vector<std::string>& warnings() const { return warnings_; }
  const std::vector<std::string>& notes() const { return notes_; }

 private:
  std::vector<std::string> warnings_;
  std::vector<std::string> notes_;
};

}  // namespace profconv

#endif  // PROFCONV_BASE_DIAGNOSTICS_H_
