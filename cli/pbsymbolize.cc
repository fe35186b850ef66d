#include "cli/common/filter.h"
#include "cli/flags/loader.h"

int main(int argc, char** argv) {
  using namespace profconv;
  cli::Filter filter({
      "pbsymbolize",
      "[FILE]",
      "Adds names, lines and inlined frames to a profile, and keeps all else.",
      "pbsymbolize bare.pb.gz -o named.pb.gz\n"
      "pbsymbolize --debug-dir=symbols --kallsyms=kallsyms.txt < bare.pb.gz > named.pb.gz\n"
      "pbsymbolize --demangle=full named.pb.gz -o full.pb.gz",
  });
  bool redo = false;
  filter.flags().Add("--force", "also redo the frames that have names", &redo);
  cli::Loader loader(filter);
  loader.options().naming = LoadOptions::Naming::kAll;
  filter.RunToProfile(argc, argv, [&] {
    loader.options().symbols.force = redo;
    return loader.Load();
  });
}
