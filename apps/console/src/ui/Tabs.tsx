import { useId, useState, type KeyboardEvent, type ReactNode } from "react";

export interface Tab {
  title: string;
  count?: number;
  content: ReactNode;
}

/** Shows the `suggested` tab until the user picks one. */
export function Tabs({ tabs, suggested }: { tabs: Tab[]; suggested: string }) {
  const id = useId();
  const [picked, pick] = useState<string>();
  const shown = tabs.findIndex(({ title }) => title === (picked ?? suggested));

  function onKeyDown({ key, currentTarget }: KeyboardEvent) {
    const step = Number(key === "ArrowRight") - Number(key === "ArrowLeft");
    if (step !== 0)
      currentTarget.querySelectorAll("button")[(shown + step + tabs.length) % tabs.length]?.focus();
  }

  return (
    <div className="tabs">
      <div role="tablist" onKeyDown={onKeyDown}>
        {tabs.map(({ title, count }, index) => (
          <button
            key={title}
            id={`${id}-${index}`}
            role="tab"
            aria-selected={index === shown}
            tabIndex={index === shown ? 0 : -1}
            onFocus={() => pick(title)}
            onClick={() => pick(title)}
          >
            {title} {count ? <span className="count">{count}</span> : null}
          </button>
        ))}
      </div>
      <div role="tabpanel" aria-labelledby={`${id}-${shown}`}>
        {tabs[shown]?.content}
      </div>
    </div>
  );
}
