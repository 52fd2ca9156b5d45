#pragma once

#include "remote/session.hpp"

namespace app::remote {

// About runs.
void submit(Session& session);
void status(Session& session);
void logs(Session& session);
void stop(Session& session);
void fetch(Session& session);
void forget(Session& session);

// About what the grid has.
void hosts(Session& session);
void stages(Session& session);

}  // namespace app::remote
