#include "base/status.h"
#include "cli/common/filter.h"
#include "cli/common/list_flags.h"
#include "converters/hpctoolkit/hpctoolkit.h"

namespace profconv {
namespace {

constexpr char kLabelKeys[] = "rank, thread, node, core, gpu_device, gpu_context, gpu_stream";

void AddFlags(cli::Flags& flags, HpctoolkitOptions& options) {
  flags.AddChoice<HpctoolkitDetail>("--detail=LEVEL",
                                    "procedure (the default); loop adds a frame for each loop, and "
                                    "line also a leaf for each line",
                                    &options.detail,
                                    {{"procedure", HpctoolkitDetail::kProcedure},
                                     {"loop", HpctoolkitDetail::kLoop},
                                     {"line", HpctoolkitDetail::kLine}});
  flags.Add("--labels=LIST",
            absl::StrCat("label samples by some of ", kLabelKeys,
                         " (default: rank,thread; empty sums all threads)"),
            cli::SetLabels(options.labels, HpctoolkitLabelFromKey, kLabelKeys));
  flags.Add("--metric=LIST", "keep only these metrics; viewers open the first",
            cli::AppendNames(options.metrics));
  flags.Add("--rank=LIST", "keep only these ranks, such as 0,4-7",
            cli::AddRanges([&](uint32_t first, uint32_t last) {
              options.ranks.push_back({first, last});
              return true;
            }));
}

}  // namespace
}  // namespace profconv

int main(int argc, char** argv) {
  using namespace profconv;
  cli::Filter filter(
      {"hpctoolkit2pb", "[DATABASE]",
       "Converts an HPCToolkit database, given its directory, its meta.db or its "
       "experiment.xml, to profile.proto.",
       "hpctoolkit2pb hpctoolkit-app-database -o out.pb.gz\n"
       "hpctoolkit2pb --detail=loop --labels= hpctoolkit-app-database | pbtop\n"
       "hpctoolkit2pb --rank=0-3 --metric=GPUOP hpctoolkit-app-database > gpu.pb.gz\n"});
  HpctoolkitOptions options;
  AddFlags(filter.flags(), options);
  filter.RunToProfile(argc, argv, [&]() -> absl::StatusOr<Profile> {
    ASSIGN_OR_RETURN(Input input, filter.OpenInput());
    return ConvertHpctoolkit(input, filter.diagnostics(), options);
  });
}
