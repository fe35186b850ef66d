#include <optional>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "cli/common/filter.h"
#include "cli/flags/loader.h"
#include "cli/flags/source_flags.h"
#include "export/svg/svg.h"
#include "export/writers.h"
#include "profile/sample_types.h"
#include "report/flame/flame.h"
#include "report/source/source_files.h"

namespace profconv {
namespace {

// Most profiles name library sources that are not here, so only the first refusal is told.
decltype(FlameOptions::read_source) SourceReader(const Profile& profile, SourceFiles& files,
                                                 Diagnostics& diagnostics) {
  return [&, has_told = false](StringId file, MappingId mapping) mutable {
    const absl::StatusOr<const SourceFile*> found = files.Find(profile.strings[file], mapping);
    if (found.ok()) return (*found)->lines;
    if (!std::exchange(has_told, true)) {
      diagnostics.NoteFor({ReasonOf(found.status())},
                          absl::StrCat("the page lacks some source; ", found.status().message()));
    }
    return std::vector<std::string>();
  };
}

}  // namespace
}  // namespace profconv

int main(int argc, char** argv) {
  using namespace profconv;
  cli::Filter filter({
      "pb2flame",
      "[FILE]",
      "Draws a profile as a flame graph: an interactive page that works offline, or a still SVG.",
      "pb2flame perf.data -o flame.html\n"
      "pb2flame --sample-type=alloc_space --title=Allocations heap.pb.gz -o heap.svg\n"
      "pbmerge --diff-base=before.pb.gz after.pb.gz | pb2flame > change.html",
  });
  FlameOptions options;
  cli::Flags& flags = filter.flags();
  flags.Add("--sample-type=NAME", "the type to open with; the page has them all",
            &options.sample_type);
  flags.Add("--title=TEXT", "the heading; by default, the main program's name", &options.title);
  bool with_source = false;
  SourceOptions source;
  source.is_confined = true;
  flags.Add("--source",
            "put the functions' source in the page: only files under this folder or a --source-map",
            &with_source);
  cli::AddSourceFlags(flags, source);
  flags.AddRemedy(kGraphTooLarge, "keep a part with --focus, --time or pbfilter");
  cli::Loader loader(filter);
  Profile profile;  // Here, so that it is never freed.
  filter.Run(argc, argv, [&](Sink& output) -> absl::Status {
    const bool is_still = WriterForPath(filter.output_path()).write == WriteSvg;
    loader.options().timeline = !is_still;
    ASSIGN_OR_RETURN(profile, loader.Load());
    RETURN_IF_ERROR(filter.AboutInput(ChooseSampleType(profile, options.sample_type)).status());
    std::optional<SourceFiles> files;
    if (with_source) {
      files.emplace(profile, &loader.binaries(), source);
      options.read_source = SourceReader(profile, *files, filter.diagnostics());
    }
    return is_still ? WriteSvg(profile, output, filter.diagnostics(),
                               {options.sample_type, options.title})
                    : WriteFlameGraph(profile, output, filter.diagnostics(), options);
  });
}
