import type { LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";

export interface ButtonProps extends ComponentProps<"button"> {
  icon?: LucideIcon;
  tone?: "plain" | "primary" | "danger" | "quiet";
  /** For a button that shows only its icon. */
  label?: string;
}

export function Button({ icon: Icon, tone = "plain", label, children, ...rest }: ButtonProps) {
  return (
    <button
      type="button"
      className={`button ${tone} ${children ? "" : "icon-only"}`}
      aria-label={label}
      title={label}
      {...rest}
    >
      {Icon && <Icon />}
      {children}
    </button>
  );
}
