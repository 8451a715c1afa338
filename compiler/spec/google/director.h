#pragma once

#include <set>
#include <string>

#include "compiler/source/yaml.h"
#include "compiler/spec/google/deployment.h"
#include "compiler/spec/read/mistakes.h"

// A cluster of Cluster Director, as its API takes it and as `gcloud cluster-director clusters describe`
// prints it.
namespace confc::spec::google {

// The description in a document, which may be a request or a list that holds it. Null when there is none.
const Yaml* find_description(const Yaml& document);

// What a description may lack: `name`, and ID.machineType for each compute resource.
std::set<std::string> description_variables(const Yaml& description);

// `given` is a map of those variables. The deployment is of no use once there are mistakes.
Deployment read_director(const Yaml& description, const Yaml& given, Mistakes& mistakes);

}  // namespace confc::spec::google
