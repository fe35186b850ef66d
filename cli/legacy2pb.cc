#include "cli/common/filter.h"
#include "cli/flags/loader.h"

int main(int argc, char** argv) {
  using namespace profconv;
  cli::Filter filter(
      {"legacy2pb", "[FILE]",
       "Converts a gperftools, jemalloc, Go or Java profile, or a --raw dump of one, "
       "to a symbolized profile.proto.",
       "legacy2pb server.0001.heap > out.pb.gz\n"
       "legacy2pb --binary=build/server cpu.prof | pbtop\n"
       "legacy2pb --labels=thread jeprof.4242.0.f.heap | pbtop --by=thread\n"});
  cli::Loader loader(filter, {"legacy"});
  filter.RunToProfile(argc, argv, [&] { return loader.Load(); });
}
