#pragma once

namespace app {

/// granule profile. Unless it fails first, this process becomes the program to be measured.
int profile_main(int argc, char** argv);

}  // namespace app
