#pragma once

#include <string>
#include <vector>

#include "rollout/terms.h"

namespace confc::rollout {

struct Service {
  std::string unit;
  bool running = false;
  bool failed = false;
  bool stray = false;  // the daemon runs, but its unit does not own it
  std::string pid;
  std::string kill_mode;
  std::string load_fault;  // why systemd would not start the unit, such as "masked"
  std::string problem;     // why systemd could not be asked
  // What systemd would start now.
  std::string unit_command;
  std::string unit_environment;
  std::vector<std::string> file_variables;  // NAME=VALUE lines of its environment files
  std::string command;                      // of the running process
  bool misses_reconfigure = false;          // a sackd that fetches its files only when it starts
  bool cuts_calls = false;                  // its host lacks what refuses new calls while it stops
};

// Reads the answer to Verb::daemon.
void note_service(Service& service, const Answer& answer);

}  // namespace confc::rollout
