#include "cli/flags/filter_flags.h"

#include "absl/strings/str_split.h"
#include "cli/common/time_flags.h"

namespace profconv::cli {

void AddFilterFlags(Flags& flags, FilterOptions& options) {
  flags.Section("Frames, by an RE2 expression for their function, source file or binary");
  flags.Add("--focus=REGEX", "keep only the samples that have such a frame", &options.focus);
  flags.Add("--ignore=REGEX", "drop the samples that have one", &options.ignore);
  flags.Add("--hide=REGEX", "take such frames out of the stacks", &options.hide);
  flags.Add("--show=REGEX", "take all other frames out", &options.show);
  flags.Add("--show-from=REGEX", "start each stack at its outermost such frame",
            &options.show_from);
  flags.Add("--prune-from=REGEX", "end each stack at its innermost function of such a name",
            &options.prune_from);
  flags.Add("--own-code",
            "charge the kernel, runtimes, and system and standard libraries to the nearest caller "
            "that is yours",
            &options.own_code);
  flags.Section("Names");
  flags.Add("--tidy-names",
            "take out what varies between runs and builds: JIT tiers, paths, lambda addresses, "
            "clone suffixes",
            &options.tidy_names);
  flags.Add("--anonymize", "take out the host, the command, comments and the folders of paths",
            &options.anonymize);
  flags.Section("Time");
  flags.Add(
      "--time=FROM,TO",
      "keep only this span: in seconds on the input's clock, or with + from the first sample, "
      "as in +2s,+2500ms; either end may be left out",
      SetTimeSpan(options.time));
  flags.AddRemedy(kNoTimes,
                  "give the recording itself, such as perf.data or a JFR file, or convert that "
                  "with --labels=timestamp_ns");
  flags.Section("Labels");
  flags.Add("--tagfocus=QUERY", "keep only the samples with KEY=REGEX, KEY=N or KEY=LOW:HIGH",
            &options.tag_focus);
  flags.Add("--tagignore=QUERY", "drop those samples", &options.tag_ignore);
  flags.Add("--tagshow=REGEX", "keep only the labels whose key matches", &options.tag_show);
  flags.Add("--taghide=REGEX", "drop those labels", &options.tag_hide);
  flags.Add("--drop-label=KEY", "drop the label with exactly this key", &options.drop_labels);
  flags.Add("--label=KEY=VALUE", "give every sample this label", [&](absl::string_view text) {
    options.labels.push_back(absl::StrSplit(text, absl::MaxSplits('=', 1)));
    return absl::OkStatus();
  });
}

}  // namespace profconv::cli
