#include <string>

#include "absl/strings/match.h"
#include "base/status.h"
#include "cli/common/filter.h"
#include "cli/flags/loader.h"
#include "report/call_graph/dot.h"

int main(int argc, char** argv) {
  using namespace profconv;
  cli::Filter filter({
      "pbgraph",
      "[FILE]",
      "Draws a profile's call graph, as DOT, or through Graphviz as SVG, PDF or PNG.",
      "pbgraph perf.data -o calls.svg\n"
      "pbgraph --focus=Parse --limit=30 out.pb.gz -o parse.pdf\n"
      "pbgraph out.pb.gz | dot -Tpng > calls.png",
  });
  DotOptions options;
  std::string format;
  int limit = static_cast<int>(options.limit);
  cli::Flags& flags = filter.flags();
  flags.Add("--sample-type=NAME", "the values to show (default: the profile's own choice)",
            &options.sample_type);
  flags.Add("-n, --limit=N", "draw at most N functions (default: 80), or everything for 0", &limit);
  flags.Add("--title=TEXT", "a heading", &options.title);
  flags.AddChoice<std::string>("--to=FORMAT",
                               "dot, svg, pdf, png (default: by the name of -o, else dot)", &format,
                               {{"dot", "dot"}, {"svg", "svg"}, {"pdf", "pdf"}, {"png", "png"}});
  flags.AddRemedy(kNoGraphviz, "install the package graphviz, or write DOT with --to=dot");
  cli::Loader loader(filter);
  filter.RunToText(argc, argv, [&]() -> absl::StatusOr<std::string> {
    for (const std::string picture : {"svg", "pdf", "png"}) {
      const bool is_named = absl::EndsWithIgnoreCase(filter.output_path(), "." + picture);
      if (format.empty() && is_named) format = picture;
    }
    if (format == "pdf" || format == "png") filter.RefuseTerminal();
    options.limit = limit;
    ASSIGN_OR_RETURN(const Profile profile, loader.Load());
    ASSIGN_OR_RETURN(std::string dot,
                     filter.AboutInput(CallGraphAsDot(profile, filter.diagnostics(), options)));
    if (format.empty() || format == "dot") return dot;
    return LayOutDot(dot, format);
  });
}
