import * as v from "valibot";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { Pipeline, Stage } from "../api/pipeline";
import { Draft, emptyDraft, fromPipeline, type Step } from "./draft";
import { wired, wiredInOrder, without } from "./wiring";

interface Editor {
  draft: Draft;
  selected?: number;
  past: Draft[];
  future: Draft[];
  /** The field that the last edit changed: a word typed there is undone as one. */
  field?: string;
}

const undoDepth = 100;
const Saved = v.object({ draft: Draft });

export const useEditor = create<Editor>()(
  persist((): Editor => ({ draft: emptyDraft, past: [], future: [] }), {
    name: "granule.draft",
    partialize: ({ draft }) => ({ draft }),
    merge: (saved, editor) => (v.is(Saved, saved) ? { ...editor, draft: saved.draft } : editor),
  }),
);

// Otherwise a second tab would write its older draft over this one's.
addEventListener("storage", () => void useEditor.persist.rehydrate());

const steps = () => useEditor.getState().draft.steps;

function edit(change: Partial<Draft>, field?: string) {
  useEditor.setState(({ draft, past, field: lastField }) => ({
    draft: { ...draft, ...change },
    past: field && field === lastField ? past : [...past, draft].slice(-undoDepth),
    future: [],
    field,
  }));
}

export function undo() {
  const { draft, past, future } = useEditor.getState();
  const earlier = past.at(-1);
  if (!earlier) return;
  useEditor.setState({
    draft: earlier,
    past: past.slice(0, -1),
    future: [draft, ...future],
    field: undefined,
  });
}

export function redo() {
  const { draft, past, future } = useEditor.getState();
  const [later, ...rest] = future;
  if (later) useEditor.setState({ draft: later, past: [...past, draft], future: rest });
}

export const select = (selected?: number) => useEditor.setState({ selected });

export function load(pipeline: Pipeline) {
  edit(fromPipeline(pipeline));
  select(undefined);
}

export function addStep(stage: Stage) {
  const id = Math.max(-1, ...steps().map((step) => step.id)) + 1;
  edit({ steps: [...steps(), { id, stage }] });
  select(id);
}

export function changeStage(id: number, change: Partial<Stage>, field?: string) {
  const changed = (step: Step) => ({ ...step, stage: { ...step.stage, ...change } });
  edit(
    { steps: steps().map((step) => (step.id === id ? changed(step) : step)) },
    field && `${id} ${field}`,
  );
}

export function changeSetting<Key extends keyof Draft["settings"]>(key: Key, value: Pipeline[Key]) {
  edit({ settings: { ...useEditor.getState().draft.settings, [key]: value } }, key);
}

export const removeStep = (id: number) => edit({ steps: without(steps(), id) });
export const wire = (from?: number, to?: number) => edit({ steps: wired(steps(), from, to) });
export const wireInOrder = (route: Step[]) => edit({ steps: wiredInOrder(route) });
