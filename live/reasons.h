#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/schema/release.h"

// What the reasons mean that squeue gives for a job, from schemas/reasons.yaml.
namespace confc::live {

struct ReasonFacts {
  enum class Lifts { by_itself, by_hand, ended };

  std::string name;
  std::vector<std::string> phrases;  // how the longer texts begin that stand for it
  std::string limit;                 // sacctmgr's name for the limit behind it, if any
  std::string meaning;
  std::string remedy;
  Lifts lifts = Lifts::by_itself;
  ReleaseSet releases;
};

const std::vector<ReasonFacts>& all_reasons();

// Takes a reason as squeue or scontrol prints it, in any case and with or without brackets. Null when
// unknown.
const ReasonFacts* find_reason(std::string_view text);

}  // namespace confc::live
