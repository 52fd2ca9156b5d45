// The steps of a move and the length of a log depend on timing, so two cases make up the answers.
import assert from "node:assert/strict";
import type { Live, Run } from "../src/api/types";
import type { Cases, Visitor } from "./visitor";

function liveWith(workers: string[], moves: Live["moves"]): Live {
  const stage = (name: string, hosts: string[]) => ({
    ...{ name, kind: "scan" as const, items: 40, rate: 20, busy: 0.5, idle: 0.3, blocked: 0.2 },
    hosts: hosts.map((host) => ({ host, rate: 20 / hosts.length, busy: 0.5 })),
  });
  return {
    stages: [stage("first", ["local1"]), stage("second", workers)],
    links: [{ rate: 20, bytes_per_second: 5e6, fill: 0.75 }],
    bottleneck: 1,
    moves,
  };
}

async function watch(user: Visitor, lines: number): Promise<Run> {
  const run: Run = {
    ...{ id: 99, name: "made up", attempt: 1, state: "running", message: "", files: [] },
    ...{ submitted: 1, started: 1, ended: null, has_report: false, has_preview: false },
    hosts: ["local1", "local2", "local3"],
    placement: ["local1", "local2"],
    pipeline: { stages: ["first", "second"].map((name) => ({ name, url: `${name}.so` })) },
    live: liveWith(["local2"], []),
  };
  const log = Array.from({ length: lines }, (_, index) => index + 1).map((number) => ({
    ...{ number, time: 1, host: "local1" },
    text: `line ${number}.`,
  }));
  await user.page.route("**/api/runs/99", (route) => route.fulfill({ json: run }));
  await user.page.route("**/api/runs/99/logs?*", (route) => {
    const after = Number(new URL(route.request().url()).searchParams.get("after"));
    return route.fulfill({ json: log.slice(after, after + 1000) });
  });
  await user.page.goto(new URL("#/runs/99", user.page.url()).href);
  return run;
}

export const watching: Cases = {
  async "a stage is seen to leave a crowded host for a spare"(user, grid) {
    const slow = { url: "total.so", movable: true, parameters: { seconds: 0.02 } };
    const stages = [
      { url: "count.so", parameters: { to: 100_000 } },
      { url: "unwrap.so" },
      { ...slow, name: "first" },
      { ...slow, name: "second" },
      { url: "odd.so" },
    ].map((stage) => ({ ...stage, host: "local1" }));
    for (const { url } of stages) grid.serve(url);
    await user.import({ spares: 1, stages });
    await user.sees("Ready to start");
    await user.button("Start").click();
    await user.seesState("running");
    await user.sees(/Went to local[23] at/);
    await user.openTab("Moves");
    await user.sees(/(first|second) moved from local1 to local[23]/);
  },

  async "each step of a move is drawn"(user) {
    const run = await watch(user, 0);
    await user.lane("local3").getByText("spare").waitFor();
    await user.field("second").getByText("Bottleneck").waitFor();
    await user.sees("20/s5 MB/s75% full");

    run.live = liveWith(["local2", "local3"], []);
    await user.field("Share of second").getByText("10/s here").waitFor();

    const move = { time: 2.5, stage: 1, from: "local2", to: "local3", reason: "slow rank" };
    run.live = liveWith(["local3"], [move]);
    await user.sees("Went to local3 at 2.5 s");
    const card = await user.field("second").boundingBox();
    const lane = await user.lane("local3").boundingBox();
    assert(card && lane && card.x > lane.x);
    await user.openTab("Moves");
    await user.sees("second moved from local2 to local3");
  },

  async "a long log shows its end, and downloads whole"(user) {
    await watch(user, 3500);
    await user.sees("line 3500.");
    await user.field("Filter by host or text").fill("line 3499.");
    assert.equal(await user.page.getByRole("log").locator("time").count(), 1);
    const saved = String(await user.download("Download the whole log"));
    assert.equal(saved.trimEnd().split("\n").length, 3500);
  },
};
