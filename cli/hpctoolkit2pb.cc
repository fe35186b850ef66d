#include "cli/common/filter.h"
#include "cli/flags/loader.h"

int main(int argc, char** argv) {
  using namespace profconv;
  cli::Filter filter(
      {"hpctoolkit2pb", "[DATABASE]",
       "Converts an HPCToolkit database, given its directory, its meta.db or its "
       "experiment.xml, to profile.proto.",
       "hpctoolkit2pb hpctoolkit-app-database -o out.pb.gz\n"
       "hpctoolkit2pb --detail=loop --labels= hpctoolkit-app-database | pbtop\n"
       "hpctoolkit2pb --rank=0-3 --metric=GPUOP hpctoolkit-app-database > gpu.pb.gz\n"});
  cli::Loader loader(filter, {"hpctoolkit"});
  filter.RunToProfile(argc, argv, [&] { return loader.Load(); });
}
