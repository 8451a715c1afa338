#pragma once

#include "live/snapshot.h"
#include "remote/hosts/digest.h"
#include "remote/hosts/hosts.h"
#include "remote/hosts/tally.h"

// The names from live/ and remote/ that every part of a rollout uses.
namespace confc::rollout {

using live::LiveJob;
using live::LiveNode;
using live::LivePartition;
using live::LiveReservation;
using live::names_in;
using live::ScontrolRecord;
using live::Snapshot;

using remote::Answer;
using remote::attempt;
using remote::Endpoint;
using remote::gist;
using remote::Hosts;
using remote::Milliseconds;
using remote::Op;
using remote::Order;
using remote::Reply;
using remote::Seconds;
using remote::sha256;
using remote::Tally;
using remote::Verb;

}  // namespace confc::rollout
