import { isOver, type Run } from "../api/types";
import { nameOf } from "../draft/draft";
import { anyHost, makeGrid } from "../flow/grid";
import type { LiveCardNode } from "./LiveCard";
import type { LiveEdge } from "./LiveWire";
import type { RunLaneNode } from "./RunLane";
import type { ShareNode } from "./ShareCard";

const cardHeight = 104;

const shareId = (stage: number, host: string) => `share ${stage} ${host}`;

/** Where a stage's card stands: where it began, until it no longer works there. */
function homeOf({ placement, pipeline, live }: Run, index: number): string {
  const first = placement[index] ?? pipeline.stages[index]?.host ?? anyHost;
  const workers = live?.stages[index]?.hosts.map(({ host }) => host) ?? [];
  return workers.includes(first) ? first : (workers[0] ?? first);
}

/** The other hosts that work on a stage, and those that its work has left. */
function guestsOf({ live }: Run, index: number, home: string) {
  const shares = live?.stages[index]?.hosts ?? [];
  const moves = live?.moves.filter(({ stage }) => stage === index) ?? [];
  const hosts = new Set([...shares.map(({ host }) => host), ...moves.map(({ from }) => from)]);
  return [...hosts]
    .filter((host) => host && host !== home)
    .map((host) => ({
      host,
      share: shares.find((share) => share.host === host),
      departure: moves.findLast(({ from }) => from === host),
    }));
}

export function layOut(run: Run) {
  const { live } = run;
  const isLive = !isOver(run);
  const rows = run.pipeline.stages.map((stage, index) => {
    const home = homeOf(run, index);
    return { name: nameOf(stage), url: stage.url, home, guests: guestsOf(run, index, home) };
  });
  const used = rows.flatMap(({ home, guests }) => [home, ...guests.map(({ host }) => host)]);
  const columns = [...new Set([...run.hosts, ...used])];
  const grid = makeGrid(columns, rows.length, cardHeight);

  const lanes = columns.map((host): RunLaneNode => ({
    ...grid.lane(host),
    type: "lane",
    data: { host, isSpare: run.hosts.includes(host) && !run.placement.includes(host) },
  }));
  const cards = rows.map(({ name, url, home }, index): LiveCardNode => ({
    ...grid.cell(home, index),
    id: String(index),
    type: "stage",
    data: { name, url, live: live?.stages[index], isBottleneck: live?.bottleneck === index },
  }));
  const shares = rows.flatMap(({ name, guests }, index) =>
    guests.map((guest): ShareNode => ({
      ...grid.cell(guest.host, index),
      id: shareId(index, guest.host),
      type: "share",
      data: { name, ...guest },
    })),
  );
  const links = rows.slice(1).map((_row, index): LiveEdge => ({
    id: `wire ${index}`,
    type: "wire",
    source: String(index),
    target: String(index + 1),
    data: {
      link: live?.links[index],
      isFlowing: isLive && Boolean(live?.links[index]?.rate),
      showsFill: isLive,
    },
  }));
  const branches = rows.flatMap(({ home, guests }, index) =>
    guests.map(({ host, share }): LiveEdge => {
      const isLeft = columns.indexOf(host) < columns.indexOf(home);
      return {
        id: `branch ${index} ${host}`,
        type: "wire",
        source: String(index),
        sourceHandle: isLeft ? "left" : "right",
        target: shareId(index, host),
        targetHandle: isLeft ? "right" : "left",
        data: { isFlowing: isLive && share !== undefined },
      };
    }),
  );
  return { grid, nodes: [...lanes, ...cards, ...shares], edges: [...links, ...branches] };
}
