#ifndef PROFCONV_CONVERTERS_HPCTOOLKIT_XML_XML_DATABASE_H_
#define PROFCONV_CONVERTERS_HPCTOOLKIT_XML_XML_DATABASE_H_

#include <memory>

#include "converters/hpctoolkit/database.h"
#include "converters/hpctoolkit/folder.h"
#include "converters/hpctoolkit/xml/experiment.h"

namespace profconv::hpctoolkit {

// An XML database. Its threads' values come from the files in `folder`, which must outlive it, or
// else from the columns that hpcprof writes for each thread of a small run.
std::unique_ptr<Database> MakeXmlDatabase(Experiment experiment, const Folder& folder);

}  // namespace profconv::hpctoolkit

#endif  // PROFCONV_CONVERTERS_HPCTOOLKIT_XML_XML_DATABASE_H_
