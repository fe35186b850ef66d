#include "cli/flags/text_flags.h"

#include "cli/common/list_flags.h"
#include "converters/hpctoolkit/reasons.h"
#include "converters/legacy/reasons.h"
#include "converters/stacks/reasons.h"

namespace profconv::cli {

void AddLegacyFlags(Flags& flags, LoadOptions& options) {
  flags.Add("--scale-mutex",
            "multiply mutex rows by their sampling period, even if it divides them all",
            &options.legacy.scale_mutex);
  flags.AddRemedy(kMutexScale, "for an older Go, give --scale-mutex");
  flags.AddRemedy(kRawDumpUnit, "say which with --type, such as --type=inuse_space/bytes");
}

void AddHpctoolkitFlags(Flags& flags, LoadOptions& options) {
  HpctoolkitOptions& own = options.hpctoolkit;
  flags.AddChoice<HpctoolkitDetail>("--detail=LEVEL",
                                    "procedure (the default); loop adds a frame for each loop, and "
                                    "line also a leaf for each line",
                                    &own.detail,
                                    {{"procedure", HpctoolkitDetail::kProcedure},
                                     {"loop", HpctoolkitDetail::kLoop},
                                     {"line", HpctoolkitDetail::kLine}});
  flags.Add("--metric=LIST", "keep only these metrics; viewers open the first",
            AppendNames(own.metrics));
  flags.Add("--rank=LIST", "keep only these ranks, such as 0,4-7",
            AddRanges([&own](uint32_t first, uint32_t last) {
              own.ranks.push_back({first, last});
              return true;
            }));
  flags.AddRemedy(kBadThreadValues, "--labels= gives the total without the threads' files");
  flags.AddRemedy(kTooManyValues, "keep less with --metric or --rank");
  flags.AddRemedy(kNoSuchRanks, "correct or leave out --rank");
}

void AddFoldedFlags(Flags& flags, LoadOptions& options) {
  flags.AddChoice("--counts=N",
                  "on a folded line: 1, or 2 for before and after (default: as the text looks)",
                  &options.stacks.counts, {{"1", FoldedCounts::kOne}, {"2", FoldedCounts::kTwo}});
  flags.AddRemedy(kTwoNumbers, "--counts=2 reads a difference, and --counts=1 a single count");
  flags.AddRemedy(kFractionalCounts, "--type gives them a unit, as in --type=wall/seconds");
}

}  // namespace profconv::cli
