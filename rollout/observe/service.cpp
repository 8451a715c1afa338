#include "rollout/observe/service.h"

#include <algorithm>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "rollout/observe/questions.h"

namespace confc::rollout {

void note_service(Service& service, const Answer& answer) {
  bool stated = false;
  for (const std::string_view line : split(answer.text, "\n")) {
    const std::string_view key = line.substr(0, line.find('='));
    const std::string value(trim(line.substr(std::min(line.size(), key.size() + 1))));
    if (key == "Id" && !value.empty()) service.unit = value.substr(0, value.rfind(".service"));
    if (key == "MainPID" && value != "0") service.pid = value;
    if (key == "LoadState" && value != "loaded") service.load_fault = value;
    if (key == "KillMode") service.kill_mode = value;
    if (key == "Command") service.command = value;
    if (key == "Environment") service.unit_environment = value;
    if (key == "Variable") service.file_variables.push_back(value);
    if (const std::size_t words = value.find("argv[]="); key == "ExecStart" && words != std::string::npos)
      service.unit_command = value.substr(words + 7, value.find(" ; ", words) - words - 7);
    if (key == "CutsCalls") service.cuts_calls = true;
    if (key == "Stray") service.stray = true;
    if (key == "Unregistered") service.misses_reconfigure = true;
    if (key == "ActiveState") {
      stated = !value.empty();
      service.running =
          value == "active" || value == "activating" || value == "reloading" || value == "refreshing";
      service.failed = value == "failed";
    }
  }
  if (!stated || (service.running && service.kill_mode.empty())) {
    service.problem = useless("systemctl show", answer);
  } else if (!service.pid.empty() && (answer.status != 0 || service.command.empty())) {
    service.problem = printable(fmt::format("the command line of process {} cannot be read", service.pid));
  }
  if (icontains(service.command, " --disable-rec")) service.misses_reconfigure = true;
}

}  // namespace confc::rollout
