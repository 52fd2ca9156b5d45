import { isUsable } from "../api/hosts";
import type { Host } from "../api/types";
import type { Row } from "../draft/useDesign";
import { anyHost, makeGrid } from "../flow/grid";
import { byName } from "../format";
import type { DraftEdge } from "./DraftWire";
import type { DropLaneNode } from "./DropLane";
import type { StepNode } from "./StepCard";

const hostsOnOffer = 4;

const cardHeight = 64;

const hostOf = ({ step }: Row) => step.stage.host ?? anyHost;

/** The hosts that the draft names, and a few others while there is room. */
function columnsFor(rows: Row[], hosts: Host[]): string[] {
  const names = new Set(rows.flatMap((row) => hostOf(row) || []));
  for (const host of hosts) if (names.size < hostsOnOffer && isUsable(host)) names.add(host.name);
  return [anyHost, ...[...names].sort(byName)];
}

export function layOut(rows: Row[], hosts: Host[]) {
  const columns = columnsFor(rows, hosts);
  const grid = makeGrid(columns, Math.max(rows.length, 1), cardHeight);
  const lanes = columns.map((host): DropLaneNode => ({
    ...grid.lane(host),
    type: "lane",
    data: { host, isEmpty: rows.length === 0 },
  }));
  const cards = rows.map((row, index): StepNode => {
    const column = columns.indexOf(hostOf(row));
    return {
      ...grid.cell(hostOf(row), index),
      id: String(row.step.id),
      type: "step",
      data: { row, left: columns[column - 1], right: columns[column + 1] },
    };
  });
  const edges = rows
    .filter(({ step }) => step.next !== undefined)
    .map((from): DraftEdge => ({
      id: `wire ${from.step.id}`,
      type: "wire",
      source: String(from.step.id),
      target: String(from.step.next),
      data: { from },
    }));
  return { grid, nodes: [...lanes, ...cards], edges };
}
