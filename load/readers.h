#ifndef PROFCONV_LOAD_READERS_H_
#define PROFCONV_LOAD_READERS_H_

// One way in: the table of formats, and the call that makes a named profile of any of them.

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "base/diagnostics.h"
#include "base/input.h"
#include "base/reason.h"
#include "converters/count_type.h"
#include "converters/hpctoolkit/hpctoolkit.h"
#include "converters/legacy/legacy.h"
#include "converters/perf/perf.h"
#include "converters/reader.h"
#include "converters/stacks/stacks.h"
#include "profile/filter.h"
#include "profile/profile.h"
#include "symbolize/binary_store.h"
#include "symbolize/symbolize.h"

namespace profconv {

struct LoadOptions {
  std::string format;  // A reader's name. If empty, the probes choose.

  // If not empty, an input that the probes find to be in any other format is refused.
  std::vector<std::string> accepted_formats;

  // What to tell samples apart by, in place of the format's default: "pid", "tid", "thread_comm",
  // "timestamp_ns" and the keys of a format's own labels. A word that the format lacks is ignored.
  std::optional<std::vector<std::string>> labels;
  std::vector<std::string> more_labels;  // Besides those.

  bool timeline = false;  // Keep the times, if the input has any.

  enum class Naming {
    kConverted,  // Name the addresses of any format but profile.proto, which is taken as it is.
    kAll,        // Those of a profile.proto too.
    kNone,       // Only note the binaries' build IDs, for naming later.
  };
  Naming naming = Naming::kConverted;
  SymbolizeOptions symbols;

  FilterOptions
      filter;  // Its span of time is cut out first. The rest applies to the named profile.

  // Keep the profiled program's arguments, which can hold secrets, where a format has them.
  bool keep_arguments = false;
  CountType type;               // For a format that does not say what it counts.
  std::optional<int> snapshot;  // For a format that has several.

  // What is particular to one format. Fields that stand above too are set from there.
  PerfOptions perf;
  LegacyOptions legacy;
  HpctoolkitOptions hpctoolkit;
  StacksOptions stacks;

  int threads = 0;  // 0 is one for each core. The result does not depend on it.
};

// A row of the table.
struct Reader {
  enum Trait {
    kHasAddresses = 1,   // Its frames may need Symbolize.
    kIsStored = 2,       // It is what we write: it is named again only on request, and keeps times.
    kCutsTime = 4,       // It applies the span of time itself.
    kSumsAsItReads = 8,  // Its memory does not grow with what repeats, so it may be packed tighter.
  };

  absl::string_view name;  // "perf-script"
  absl::string_view what;  // "the text of perf script", to follow "is".
  Probe probe;
  absl::StatusOr<Profile> (*read)(Input&, BinaryStore&, Diagnostics&, const LoadOptions&);
  int traits = 0;

  bool Has(Trait trait) const { return (traits & trait) != 0; }
};

absl::Span<const Reader> Readers();

// Null if there is none of that name.
const Reader* FindReader(absl::string_view name);

// The reader that LoadProfile would use. If there is one, nothing is consumed. The most confident
// probe wins. A tie, or no probe at all, is an error that says what the input looks like.
absl::StatusOr<const Reader*> ChooseReader(Input& input, const LoadOptions& options = {});

// Detects, converts, names and filters: all that a filter does before it writes. Profiles that were
// joined with `cat` are summed. Errors name the input.
absl::StatusOr<Profile> LoadProfile(Input& input, BinaryStore& binaries, Diagnostics& diagnostics,
                                    const LoadOptions& options = {});

inline constexpr Reason kAmbiguousFormat = {"ambiguous-format"};
inline constexpr Reason kUnknownFormat = {"unknown-format"};
inline constexpr Reason kInputIsProgram = {"input-is-program"};
// The profile has addresses, and nothing says which program they belong to.
inline constexpr Reason kProgramNotNamed = {"program-not-named"};

// Of the refusal of an input that is in this format, and not in the one that was asked for.
inline Reason InputIsIn(const Reader& format) { return {format.name}; }

}  // namespace profconv

#endif  // PROFCONV_LOAD_READERS_H_
