#pragma once

namespace app {

/// `granule sort` without a launcher, whose name is in `argv[0]`. Returns the exit status.
int sort_main(int argc, char** argv);

}  // namespace app
