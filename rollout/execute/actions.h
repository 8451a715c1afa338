#pragma once

#include "rollout/execute/progress.h"

// The steps of a rollout. What fails on a host goes to Progress::failures, and anything else is returned.
namespace confc::rollout {

// host_actions.cpp
void take_lock(Progress& progress, const Step& step);
void stage_files(Progress& progress, const Step& step);
void stop_daemons(Progress& progress, const Step& step);
void switch_files(Progress& progress, const Step& step);
void commit(Progress& progress, const Step& step);
void start_daemons(Progress& progress, const Step& step);
void check_served(Progress& progress, const Step& step);
// Notes the daemons' own last words as failures.
void explain_dead(Progress& progress, const std::vector<Task>& daemons);

// queue_actions.cpp
Problems place_hold(Progress& progress, const Hold& hold);
Problems drain_and_wait(Progress& progress);
Problems reread_queue(Progress& progress);
Problems release_holds(Progress& progress);
// The jobs that began under the new files and would end under the old.
std::vector<JobRisk> harm_of_undoing(Progress& progress);

// health_actions.cpp
Problems await_controller(Progress& progress, const Step& step);
Problems reconfigure(Progress& progress);
Problems check_health(Progress& progress);

}  // namespace confc::rollout
