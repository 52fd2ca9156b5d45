import { Moon, Sun, SunMoon } from "lucide-react";
import { useLayoutEffect } from "react";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import { Button } from "../ui/Button";

const themes = {
  system: { icon: SunMoon, next: "dark" },
  dark: { icon: Moon, next: "light" },
  light: { icon: Sun, next: "system" },
} as const;

const useTheme = create<{ theme: keyof typeof themes }>()(
  persist(() => ({ theme: "system" as keyof typeof themes }), { name: "granule.theme" }),
);

export function ThemeButton() {
  const { theme } = useTheme();
  const { icon, next } = themes[theme];
  useLayoutEffect(() => document.documentElement.setAttribute("data-theme", theme), [theme]);
  return (
    <Button
      icon={icon}
      tone="quiet"
      label={`Theme: ${theme}`}
      onClick={() => useTheme.setState({ theme: next })}
    />
  );
}
