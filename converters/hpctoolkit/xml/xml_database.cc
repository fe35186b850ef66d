#include "converters/hpctoolkit/xml/xml_database.h"

#include <fnmatch.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "base/status.h"
#include "converters/hpctoolkit/reasons.h"
#include "converters/hpctoolkit/xml/metric_db.h"

namespace profconv::hpctoolkit {
namespace {

using Scope = ColumnName::Scope;

// hpcprof gives each measurements directory its own pattern of file names.
struct FileGroup {
  std::string merged;              // The name of the .mdb, if there is one.
  std::vector<std::string> files;  // Otherwise.
  std::map<size_t, uint32_t> columns_by_metric;
};

class XmlDatabase : public Database {
 public:
  XmlDatabase(Experiment experiment, const Folder& folder)
      : experiment_(std::move(experiment)), folder_(folder) {
    ChooseColumns();
    FindFiles();
  }

  const Tree& tree() const override { return experiment_.tree; }
  const std::vector<Metric>& metrics() const override { return metrics_; }

  absl::Status ReadSummary(const std::vector<bool>& wanted, ValueSink& sink) override {
    for (const auto& [key, column] : columns_) {
      if (!column->name.thread && wanted[key.metric]) RETURN_IF_ERROR(Add(key, *column, sink));
    }
    return absl::OkStatus();
  }

  absl::Status ReadThreads(const std::vector<bool>& wanted, ValueSink& sink) override {
    for (const FileGroup& group : groups_) RETURN_IF_ERROR(ReadGroup(group, wanted, sink));
    for (const auto& [key, column] : columns_) {
      if (column->name.thread && wanted[key.metric] && in_files_.count(key.metric) == 0 &&
          sink.StartThread(*column->name.thread)) {
        RETURN_IF_ERROR(Add(key, *column, sink));
      }
    }
    return absl::OkStatus();
  }

 private:
  struct Key {
    std::optional<uint64_t> rank;  // Nothing for the summary.
    std::optional<uint64_t> thread;
    uint32_t repeat;
    size_t metric;

    bool operator<(const Key& other) const {
      return std::tie(rank, thread, repeat, metric) <
             std::tie(other.rank, other.thread, other.repeat, other.metric);
    }
  };

  size_t MetricNamed(const std::string& name) {
    const auto [found, is_new] = metrics_by_name_.emplace(name, metrics_.size());
    if (is_new) metrics_.push_back({name});
    return found->second;
  }

  // Takes one column for each metric and thread: the inclusive one, if there is one.
  void ChooseColumns() {
    for (const XmlColumn& column : experiment_.columns) {
      if (!column.name.is_cost) continue;
      const Identity identity = column.name.thread.value_or(Identity{});
      const size_t index = MetricNamed(column.name.metric);
      const XmlColumn*& chosen =
          columns_[{identity[HpctoolkitLabel::kRank], identity[HpctoolkitLabel::kThread],
                    column.name.repeat, index}];
      if (chosen == nullptr || column.name.scope < chosen->name.scope) chosen = &column;
    }
    for (const auto& [key, column] : columns_) {
      Metric& metric = metrics_[key.metric];
      (key.rank ? metric.in_threads : metric.in_summary) = true;
      for (const Value& value : column->values) {
        if (!key.rank && value.context == kRoot) metric.total += value.number;
      }
    }
  }

  void FindFiles() {
    std::set<std::string> computed;
    for (const XmlColumn& column : experiment_.columns) {
      const std::string& name = column.name.metric;
      if (!column.name.is_cost && metrics_by_name_.count(name) == 0) computed.insert(name);
    }
    std::map<std::string, size_t> groups_by_glob;
    for (const FileColumn& column : experiment_.file_columns) {
      const auto [found, is_new] = groups_by_glob.emplace(column.glob, groups_.size());
      if (is_new) groups_.push_back(FindGroup(column.glob));
      FileGroup& group = groups_[found->second];
      if ((group.merged.empty() && group.files.empty()) || column.name.scope != Scope::kInclusive ||
          !column.name.is_cost || computed.count(column.name.metric) != 0) {
        continue;
      }
      const size_t metric = MetricNamed(column.name.metric);
      group.columns_by_metric.emplace(metric, column.index);
      metrics_[metric].in_threads = true;
      in_files_.insert(metric);
    }
  }

  // The viewer deletes the files as it finishes merging them, so any that are left are not all.
  // It numbers the result as the pattern is numbered: "2.*.metric-db".
  FileGroup FindGroup(const std::string& glob) const {
    FileGroup group;
    uint32_t number = 0;
    if (!absl::SimpleAtoi(glob.substr(0, glob.find('.')), &number)) number = 1;
    const std::string merged = absl::StrCat("experiment-", number, ".mdb");
    if (folder_.Has(merged)) return {merged};
    for (const auto& [name, stored] : folder_.members()) {
      if (absl::EndsWith(name, ".metric-db") && fnmatch(glob.c_str(), name.c_str(), 0) == 0) {
        group.files.push_back(name);
      }
    }
    return group;
  }

  static absl::Status Add(const Key& key, const XmlColumn& column, ValueSink& sink) {
    return sink.Add(
        {key.metric, column.values, column.name.scope == Scope::kInclusive, /*six_digits=*/true});
  }

  absl::Status ReadGroup(const FileGroup& group, const std::vector<bool>& wanted, ValueSink& sink) {
    chosen_.clear();
    for (const auto& [metric, column] : group.columns_by_metric) {
      if (wanted[metric]) chosen_.emplace_back(metric, column);
    }
    if (chosen_.empty()) return absl::OkStatus();
    if (!group.merged.empty()) return ReadMergedFile(group.merged, sink);
    for (const std::string& name : group.files) {
      if (!sink.StartThread(IdentityOfMetricDb(name))) continue;
      ASSIGN_OR_RETURN(Input input, folder_.Open(name));
      ASSIGN_OR_RETURN(const absl::string_view bytes, input.ReadWhole());
      RETURN_IF_ERROR(ReadMatrix(bytes, input.name(), sink));
    }
    return absl::OkStatus();
  }

  absl::Status ReadMergedFile(const std::string& name, ValueSink& sink) {
    ASSIGN_OR_RETURN(Input input, folder_.Open(name));
    ASSIGN_OR_RETURN(const absl::string_view bytes, input.ReadWhole());
    ASSIGN_OR_RETURN(const auto threads, SplitMergedFile(bytes, input.name()));
    for (const MergedThread& thread : threads) {
      if (!sink.StartThread(thread.identity)) continue;
      RETURN_IF_ERROR(ReadMatrix(thread.bytes, input.name(), sink));
      input.Evict(thread.bytes);
    }
    return absl::OkStatus();
  }

  // Whether each context has a row of its own.
  bool Fits(const Matrix& matrix) {
    if (!last_id_) {
      std::vector<uint32_t> ids = experiment_.ids;
      std::sort(ids.begin(), ids.end());
      const bool distinct = ids[0] != 0 && std::adjacent_find(ids.begin(), ids.end()) == ids.end();
      last_id_ = distinct ? ids.back() : UINT64_MAX;
    }
    return *last_id_ <= matrix.rows() && chosen_.size() <= matrix.columns() &&
           std::all_of(chosen_.begin(), chosen_.end(),
                       [&](const auto& chosen) { return chosen.second < matrix.columns(); });
  }

  absl::Status ReadMatrix(absl::string_view bytes, absl::string_view name, ValueSink& sink) {
    const auto bad = [&](const char* problem) {
      return Because(kBadThreadValues, BadInput(name, problem));
    };
    ASSIGN_OR_RETURN(const Matrix matrix, Matrix::Parse(bytes, name));
    if (!Fits(matrix)) return bad("does not belong to this experiment.xml");
    for (const auto& [metric, column] : chosen_) {
      values_.clear();
      for (ContextId context = 0; context < experiment_.ids.size(); ++context) {
        const double number = matrix.at(experiment_.ids[context] - 1, column);
        if (!std::isfinite(number)) return bad("a value is not a number");
        if (number != 0) values_.push_back({context, number});
      }
      RETURN_IF_ERROR(sink.Add({metric, values_}));
    }
    return absl::OkStatus();
  }

  const Experiment experiment_;
  const Folder& folder_;
  std::vector<Metric> metrics_;
  std::map<std::string, size_t> metrics_by_name_;
  std::map<Key, const XmlColumn*> columns_;
  std::vector<FileGroup> groups_;
  std::set<size_t> in_files_;  // The metrics that some group has.

  std::optional<uint64_t> last_id_;
  std::vector<std::pair<size_t, uint32_t>> chosen_;  // The metrics to read, and their columns.
  std::vector<Value> values_;
};

}  // namespace

std::unique_ptr<Database> MakeXmlDatabase(Experiment experiment, const Folder& folder) {
  return std::make_unique<XmlDatabase>(std::move(experiment), folder);
}

}  // namespace profconv::hpctoolkit
