#include "sort/sort.hpp"

#include "common/command.hpp"
#include "sort/steps.hpp"

namespace app {

int sort_main(int argc, char** argv) {
  return run_command(sort_name, [&] {
    auto arguments = parse_sort_arguments(argc, argv);
    return arguments ? run_alone(*arguments) : 0;
  });
}

}  // namespace app
