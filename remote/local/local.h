#pragma once

#include <memory>

#include "remote/ssh/transport.h"

namespace confc::remote {

// Runs each command on this machine, as whoever runs confc, whatever host it is opened for.
std::unique_ptr<Transport> make_local_transport();

}  // namespace confc::remote
