#include "cli/common/filter.h"
#include "cli/flags/loader.h"

int main(int argc, char** argv) {
  using namespace profconv;
  cli::Filter filter({"perf_to_profile", "[RECORDING]",
                      "Converts what perf record wrote to a symbolized profile.proto.",
                      "perf_to_profile < perf.data > out.pb.gz\n"
                      "perf record -g -o - ./server | perf_to_profile | pbtop\n"
                      "perf_to_profile --labels=comm,tid --time=+2,+5 perf.data -o out.pb.gz\n"});
  cli::Loader loader(filter, {"perf", "quipper"});
  filter.RunToProfile(argc, argv, [&] { return loader.Load(); });
}
