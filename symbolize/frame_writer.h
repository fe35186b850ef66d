#ifndef PROFCONV_SYMBOLIZE_FRAME_WRITER_H_
#define PROFCONV_SYMBOLIZE_FRAME_WRITER_H_

#include <cstdint>
#include <string>
#include <vector>

#include "base/concurrency/executor.h"
#include "profile/builder.h"
#include "profile/profile.h"
#include "symbolize/answers.h"
#include "symbolize/symbolize.h"

namespace profconv {

// A source's answers, and the locations that they are for.
struct NamedLocations {
  struct Entry {
    LocationId location;
    uint32_t answer;
  };

  // Fills in `names`.
  void Demangle(DemangleStyle style, Executor& executor);

  std::vector<Entry> locations;
  Answers answers;
  std::vector<std::string> names;  // For each function of `answers`. Empty for its system name.
};

// Demangles the names that came with the profile still mangled; with options.force or
// options.restyle, all that have a mangled system name.
void DemangleFunctions(const SymbolizeOptions& options, Executor& executor, Profile& profile);

// Puts frames into a profile, sharing the functions that it already has.
class FrameWriter {
 public:
  explicit FrameWriter(Profile& profile);

  void Write(NamedLocations named);

  // Drops the functions that only replaced frames used, and sets the mappings' has_ flags.
  void Finish();

 private:
  void DropUnusedFunctions();

  Profile& profile_;
  ProfileBuilder builder_;
  bool replaced_frames_ = false;
};

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_FRAME_WRITER_H_
