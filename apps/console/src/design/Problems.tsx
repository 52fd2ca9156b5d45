import { Cable, CircleCheck, TriangleAlert } from "lucide-react";
import { select, wireInOrder } from "../draft/store";
import type { Design } from "../draft/useDesign";
import { looseEnds } from "../draft/wiring";
import { counted } from "../format";
import { Button } from "../ui/Button";
import { focusSettings } from "./focus";

export function Problems({ design: { rows, problems, isChecked } }: { design: Design }) {
  const route = rows.map(({ step }) => step);
  const nameOf = (id: number) => rows.find(({ step }) => step.id === id)?.name;
  if (rows.length === 0) return null;
  if (problems.length === 0)
    return (
      <section className={`problems ${isChecked ? "good" : "neutral"}`} aria-label="Problems">
        <h2 role="status">
          <CircleCheck /> {isChecked ? "Ready to start" : "Checking…"}
        </h2>
      </section>
    );

  return (
    <section className="problems warning" aria-label="Problems">
      <h2 role="status">
        <TriangleAlert /> {counted(problems.length, "problem")} before the start
      </h2>
      <ul>
        {problems.map(({ step, message }, index) => (
          <li key={index}>
            <button
              onClick={() => {
                select(step);
                focusSettings();
              }}
            >
              {step !== undefined && <strong>{nameOf(step)}: </strong>}
              {message}
            </button>
          </li>
        ))}
      </ul>
      {looseEnds(route).length > 0 && (
        <Button icon={Cable} onClick={() => wireInOrder(route)}>
          Wire from top to bottom
        </Button>
      )}
    </section>
  );
}
