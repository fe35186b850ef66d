#include <cstdint>
#include <string>
#include <utility>

#include "base/status.h"
#include "load/adapters.h"
#include "load/blind_spots.h"
#include "load/readers.h"
#include "profile/threads.h"

namespace profconv {
namespace {

// What zstd gives at most. A loop that allocates makes heaptrack's files nearly that regular.
constexpr uint64_t kMaxExpansionOfSummed = 32768;

// Whether some address has no name, and no memory map says where to look for one.
bool LacksMap(const Profile& profile) {
  for (const Mapping& mapping : profile.mappings) {
    if (mapping.file != 0) return false;
  }
  for (LocationId id = 0; id < profile.locations.size(); ++id) {
    const bool has_address = profile.locations[id].address != RuntimeAddress();
    if (has_address && profile.locations.lines(id).empty()) return true;
  }
  return false;
}

// The steps of loading one input whose reader is known.
class Loading {
 public:
  Loading(const Reader& reader, Input& input, BinaryStore& binaries, Diagnostics& diagnostics,
          const LoadOptions& options)
      : reader_(reader),
        input_(input),
        binaries_(binaries),
        diagnostics_(diagnostics),
        options_(options) {}

  absl::StatusOr<Profile> Run() {
    FilterOptions span;
    FilterOptions rest = options_.filter;
    rest.time = {};
    if (!reader_.Has(Reader::kCutsTime)) span.time = options_.filter.time;
    const bool keeps_times = options_.timeline || AsksForLabel(options_, kTimeLabel) ||
                             (reader_.Has(Reader::kIsStored) && !options_.labels);
    ASSIGN_OR_RETURN(Profile profile,
                     Convert(keeps_times || span.needs_times() || rest.needs_times()));
    RETURN_IF_ERROR(Filter(span, profile));
    RETURN_IF_ERROR(Name(profile));
    RETURN_IF_ERROR(Filter(rest, profile));
    if (!keeps_times) profile.timeline = {};
    return profile;
  }

 private:
  absl::StatusOr<Profile> Convert(bool with_times) {
    LoadOptions options = options_;
    options.timeline = with_times;
    if (reader_.Has(Reader::kSumsAsItReads)) input_.set_max_expansion(kMaxExpansionOfSummed);
    absl::StatusOr<Profile> profile = reader_.read(input_, binaries_, diagnostics_, options);
    RETURN_IF_ERROR(input_.CheckNotShrunk());
    // A format with addresses says this itself, as far as it is evidence about binaries.
    if (profile.ok() && !reader_.Has(Reader::kHasAddresses) && profile->origin.written_nanos == 0) {
      profile->origin.written_nanos = input_.modified_nanos();
    }
    return profile;
  }

  absl::Status Filter(const FilterOptions& steps, Profile& profile) {
    if (!steps.has_steps()) return absl::OkStatus();
    const absl::Status status = FilterProfile(profile, diagnostics_, steps);
    return Reworded(status, absl::StrCat(input_.name(), ": ", status.message()));
  }

  absl::Status Name(Profile& profile) {
    using Naming = LoadOptions::Naming;
    const bool is_stored = reader_.Has(Reader::kIsStored);
    if (!reader_.Has(Reader::kHasAddresses) ||
        (is_stored && options_.naming == Naming::kConverted)) {
      return absl::OkStatus();
    }
    if (options_.naming == Naming::kNone) return IdentifyBinaries(profile, binaries_, diagnostics_);
    SymbolizeOptions symbols = options_.symbols;
    symbols.threads = options_.threads;
    RETURN_IF_ERROR(Symbolize(profile, binaries_, diagnostics_, symbols));
    if (!is_stored) NoteBlindSpots(profile, input_.name(), binaries_, diagnostics_);
    const bool knows_program =
        !binaries_.paths().binaries.empty() || symbols.last_source != nullptr;
    if (!is_stored && !knows_program && LacksMap(profile)) {
      diagnostics_.NoteFor(kProgramNotNamed,
                           input_.name() + ": does not say which program it is from");
    }
    return absl::OkStatus();
  }

  const Reader& reader_;
  Input& input_;
  BinaryStore& binaries_;
  Diagnostics& diagnostics_;
  const LoadOptions& options_;
};

}  // namespace

absl::StatusOr<Profile> LoadProfile(Input& input, BinaryStore& binaries, Diagnostics& diagnostics,
                                    const LoadOptions& options) {
  ASSIGN_OR_RETURN(const Reader* reader, ChooseReader(input, options));
  const std::string saved_kallsyms = SavedKallsymsPath(input);
  if (saved_kallsyms.empty() || !binaries.paths().kallsyms.empty()) {
    return Loading(*reader, input, binaries, diagnostics, options).Run();
  }
  // The copy is right for this recording only, and the caller's store may serve others.
  SearchPaths paths = binaries.paths();
  paths.kallsyms = saved_kallsyms;
  BinaryStore own(std::move(paths));
  return Loading(*reader, input, own, diagnostics, options).Run();
}

}  // namespace profconv
