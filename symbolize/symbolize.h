#ifndef PROFCONV_SYMBOLIZE_SYMBOLIZE_H_
#define PROFCONV_SYMBOLIZE_SYMBOLIZE_H_

#include "absl/status/status.h"
#include "base/diagnostics.h"
#include "profile/profile.h"
#include "symbolize/binary_store.h"
#include "symbolize/demangle_style.h"

namespace profconv {

class SymbolSource;

// What reads the files. Finding and verifying them is the same for all.
enum class Symbolizer {
  kAuto,     // The built-in reader for ELF, and LLVM for what that does not support.
  kBuiltin,  // LLVM is never started.
  kLlvm,     // LLVM for ELF too.
};

struct SymbolizeOptions {
  DemangleStyle demangle = DemangleStyle::kShort;
  bool force = false;  // Also redo the locations that have names.
  int threads = 0;     // 0 is one for each core. The result does not depend on it.

  // Asked last, once and from the calling thread, for all that still has no name. Not owned.
  SymbolSource* last_source = nullptr;

  Symbolizer symbolizer = Symbolizer::kAuto;
  bool restyle = false;  // Also give the style of `demangle` to the names that the profile has.
};

// Gives names, lines and inlined frames to each location that has none, and never a wrong one. What
// cannot be named keeps its mapping and address, and `diagnostics` gets a short summary of why.
// A missing or damaged binary is no error. These are: a path in SearchPaths that cannot be used, a
// file that shrinks while it is read, and a shortage of descriptors or memory (kOutOfResources).
absl::Status Symbolize(Profile& profile, BinaryStore& binaries, Diagnostics& diagnostics,
                       const SymbolizeOptions& options = {});

// The first step of Symbolize, for a profile that is to be named later or elsewhere. Where no build
// ID was recorded, it takes that of the file on this machine, if that is shown to be the profiled
// one.
absl::Status IdentifyBinaries(Profile& profile, BinaryStore& binaries, Diagnostics& diagnostics);

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_SYMBOLIZE_H_
