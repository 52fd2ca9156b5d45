#include "support/catch.hpp"

int main(int argc, char** argv) { return test::run_cases(argc, argv) ? 0 : 1; }
