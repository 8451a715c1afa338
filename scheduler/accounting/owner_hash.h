#pragma once

#include <cstddef>
#include <functional>
#include <string>

#include "scheduler/job/job_request.h"

namespace confc::scheduling {

struct JobOwnerHash {
  std::size_t operator()(const JobOwner& owner) const {
    const std::hash<std::string> text;
    return (text(owner.user) * 31 + text(owner.account)) * 31 + text(owner.qos);
  }
};

}  // namespace confc::scheduling
