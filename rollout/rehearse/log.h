#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "rollout/observe/facts.h"
#include "rollout/rehearse/transcript.h"

// What a sealed slurmctld and its commands say, as it may be shown.
namespace confc::rollout {

// Without passwords, and without what it quotes from a private file.
std::string shown_words(std::string_view line, const FleetFacts& facts);

// Why a copy did not answer, in its own words where it has any. One line for each.
std::string last_words(const SealedCopy& copy, const FleetFacts& facts);

// The errors that only the new files bring, each kind once. Those that come of the seal are left out.
std::vector<std::string> new_errors(const Transcript& transcript, const FleetFacts& facts);

// Whether it could not start because its saved copy of the database is missing, or lacks a QOS or TRES.
bool misses_database(const SealedCopy& copy);

bool ran_out_of_memory(const SealedCopy& copy);

}  // namespace confc::rollout
