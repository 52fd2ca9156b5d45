#pragma once

// Reports, and their text, JSON and CSV.

#include <granule/measure/any_report.hpp>
