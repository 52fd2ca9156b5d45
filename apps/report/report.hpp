#pragma once

namespace app {

/// `granule report`. Returns the exit status.
int report_main(int argc, char** argv);

}  // namespace app
