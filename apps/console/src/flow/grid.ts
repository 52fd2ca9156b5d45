// Both canvases are a table: a column for each host, and a row for each step of the route.
// Nothing has a position of its own, so any pipeline is tidy however it was made.

const lane = { width: 208, gap: 10, padding: 10, header: 88 };
const rowGap = 56;

/** In place of a host's name, where the manager is to choose. */
export const anyHost = "";

// With `measured`, React Flow keeps a node's handles in place when the node is replaced.
const box = (x: number, y: number, width: number, height: number) => ({
  position: { x, y },
  width,
  height,
  measured: { width, height },
});

export function makeGrid(hosts: string[], rows: number, cardHeight: number) {
  const left = (column: number) => column * (lane.width + lane.gap);
  const top = (row: number) => lane.header + row * (cardHeight + rowGap);
  const height = top(rows) - rowGap + 2 * lane.padding;
  return {
    width: left(hosts.length) - lane.gap,
    height,
    lane: (host: string) => ({
      ...box(left(hosts.indexOf(host)), 0, lane.width, height),
      id: `lane ${host}`,
      draggable: false,
      zIndex: -1,
    }),
    cell: (host: string, row: number) =>
      box(
        left(hosts.indexOf(host)) + lane.padding,
        top(row),
        lane.width - 2 * lane.padding,
        cardHeight,
      ),
  };
}

export type Grid = ReturnType<typeof makeGrid>;
