#include "converters/hpctoolkit/open.h"

#include <utility>

#include "absl/strings/match.h"
#include "base/format.h"
#include "base/status.h"
#include "converters/hpctoolkit/v4/db_file.h"
#include "converters/hpctoolkit/v4/meta_db.h"
#include "converters/hpctoolkit/v4/profile_db.h"
#include "converters/hpctoolkit/xml/experiment.h"
#include "converters/hpctoolkit/xml/xml_database.h"

namespace profconv::hpctoolkit {
namespace {

absl::Status RawMeasurementsError(absl::string_view name) {
  return BadInput(name, "holds hpcrun's raw measurements, not a database; run hpcstruct and then ",
                  "hpcprof on the measurements directory, and give the directory that it makes");
}

absl::Status TraceError(absl::string_view name) {
  return BadInput(name, "holds only a trace, which has no costs; give the whole directory that ",
                  "hpcprof makes from the measurements");
}

absl::Status PartError(absl::string_view name) {
  return BadInput(name, "is only a part of an HPCToolkit database; give the whole directory that ",
                  "hpcprof made, with its meta.db or experiment.xml");
}

absl::StatusOr<std::unique_ptr<Database>> OpenVersion4(Input& meta_db, const Folder& folder) {
  ASSIGN_OR_RETURN(const absl::string_view bytes, meta_db.ReadWhole());
  ASSIGN_OR_RETURN(MetaDb meta, ParseMetaDb(bytes, meta_db.name()));
  meta_db.Evict(bytes);
  if (folder.members().empty()) return PartError(meta_db.name());
  ASSIGN_OR_RETURN(Input profile_db, folder.Open("profile.db"));
  return OpenProfileDb(std::move(meta), std::move(profile_db));
}

}  // namespace

absl::StatusOr<Input> OpenMainFile(const Folder& folder, absl::string_view name) {
  if (folder.Has("meta.db")) return folder.Open("meta.db");
  if (folder.Has("experiment.xml")) return folder.Open("experiment.xml");
  if (folder.HasOneEndingIn(".hpcrun")) return RawMeasurementsError(name);
  if (folder.Has("profile.db") || folder.Has("cct.db") || folder.HasOneEndingIn(".metric-db")) {
    return PartError(name);
  }
  if (folder.Has("trace.db") || folder.Has("experiment.mt") || folder.HasOneEndingIn(".hpctrace")) {
    return TraceError(name);
  }
  return absl::NotFoundError(absl::StrCat(
      name, ": has no meta.db or experiment.xml; give the directory that hpcprof made"));
}

absl::StatusOr<std::unique_ptr<Database>> OpenDatabase(Input& main_file, const Folder& folder,
                                                       Diagnostics& diagnostics) {
  ASSIGN_OR_RETURN(const absl::string_view start, main_file.Peek(kFormatPrefixSize));
  const auto starts = [&](absl::string_view magic, absl::string_view kind = "") {
    return absl::StartsWith(start, absl::StrCat(magic, kind));
  };
  const std::string& name = main_file.name();
  if (starts(kDbMagic, "meta")) return OpenVersion4(main_file, folder);
  if (starts(kDbMagic, "trce") || starts("HPCRUN-trace") || starts("HPCPROF-trace")) {
    return TraceError(name);
  }
  if (starts("HPCRUN-")) return RawMeasurementsError(name);
  if (starts(kDbMagic) || starts("HPCPROF-") || absl::EndsWith(name, ".mdb"))
    return PartError(name);
  if (GuessFormat(start) != Format::kHpctoolkit) {
    return WrongFormatError(main_file, Format::kHpctoolkit);
  }
  ASSIGN_OR_RETURN(Experiment experiment, ParseExperiment(main_file, diagnostics));
  return MakeXmlDatabase(std::move(experiment), folder);
}

}  // namespace profconv::hpctoolkit
