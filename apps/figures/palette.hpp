#pragma once

/// Okabe and Ito's colours, which stay apart under every kind of colour blindness, and a grey.
namespace app::colour {

inline constexpr const char* blue = "#0072b2";
inline constexpr const char* vermilion = "#d55e00";
inline constexpr const char* green = "#009e73";
inline constexpr const char* purple = "#cc79a7";
inline constexpr const char* orange = "#e69f00";
inline constexpr const char* sky = "#56b4e9";
inline constexpr const char* grey = "#aab2bf";

}  // namespace app::colour
