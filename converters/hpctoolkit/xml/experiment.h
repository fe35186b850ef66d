#ifndef PROFCONV_CONVERTERS_HPCTOOLKIT_XML_EXPERIMENT_H_
#define PROFCONV_CONVERTERS_HPCTOOLKIT_XML_EXPERIMENT_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "base/diagnostics.h"
#include "base/input.h"
#include "converters/hpctoolkit/database.h"
#include "converters/hpctoolkit/tree.h"

namespace profconv::hpctoolkit {

// What the name of a column says: "CPUTIME (usec):Sum (I)", or "PAPI_TOT_CYC.[3,0] (E)".
struct ColumnName {
  enum class Scope {
    kInclusive,
    kExclusive,  // Repeated on the enclosing loops and procedure. A statement's is its own cost.
    kAsMeasured,
  };

  std::string metric;
  Scope scope = Scope::kAsMeasured;
  std::optional<Identity> thread;  // Otherwise the column is of all threads.
  uint32_t repeat = 0;             // Tells processes apart that have the same rank.
  bool is_cost = true;             // Not a mean, a deviation or a computed ratio.
};

// A <Metric>, with its <M> elements.
struct XmlColumn {
  ColumnName name;
  std::vector<Value> values;
};

// A <MetricDB>: a column in the threads' own files, which may or may not be there.
struct FileColumn {
  ColumnName name;
  std::string glob;
  uint32_t index = 0;
};

// What an experiment.xml of version 2.x says.
struct Experiment {
  Tree tree;
  std::vector<uint32_t> ids = {1};  // Of each context, or 0. Id N is row N - 1 of a thread's file.
  std::vector<XmlColumn> columns;
  std::vector<FileColumn> file_columns;
};

absl::StatusOr<Experiment> ParseExperiment(Input& input, Diagnostics& diagnostics);

}  // namespace profconv::hpctoolkit

#endif  // PROFCONV_CONVERTERS_HPCTOOLKIT_XML_EXPERIMENT_H_
