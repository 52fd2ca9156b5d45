#define CATCH_CONFIG_RUNNER
#define CATCH_CONFIG_NO_POSIX_SIGNALS
#include "support/catch.hpp"

bool test::run_cases(int argc, char** argv) { return Catch::Session().run(argc, argv) == 0; }
