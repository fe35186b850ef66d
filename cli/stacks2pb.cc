#include "cli/common/filter.h"
#include "cli/flags/loader.h"

int main(int argc, char** argv) {
  using namespace profconv;
  cli::Filter filter({"stacks2pb", "[TEXT]",
                      "Converts folded stacks, or what perf script prints, to a profile.proto.",
                      "stacks2pb out.folded -o out.pb.gz\n"
                      "perf script --header | stacks2pb | pb2flame > flame.html\n"
                      "perf script -F +pid | stacks2pb --labels=comm,pid | pbtop --by=pid\n"});
  cli::Loader loader(filter, {"folded", "perf-script"});
  filter.RunToProfile(argc, argv, [&] { return loader.Load(); });
}
