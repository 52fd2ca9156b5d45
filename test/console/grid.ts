import assert from "node:assert/strict";
import { execFileSync, spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { isOver, type RunSummary } from "../src/api/types";

export async function terminate(child: ChildProcess) {
  if (child.kill()) await once(child, "exit");
}

/** `granule manager --local 3`, and a web server of someone else's beside it. */
export class Grid {
  /** What the manager printed, with the token. */
  address = "";
  /** The other server's files, by path. */
  readonly published = new Map<string, string | Buffer>();

  private readonly folder = mkdtempSync(join(tmpdir(), "granule-console-"));
  private readonly children: ChildProcess[] = [];
  private manager?: ChildProcess;
  private readonly server = createServer(({ url = "" }, response) => {
    response.writeHead(this.published.has(url) ? 200 : 404).end(this.published.get(url));
  });

  constructor(private readonly granule: string) {}

  get origin() {
    return new URL(this.address).origin;
  }

  get otherServer() {
    return `127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  bundled(name: string) {
    return readFileSync(join(dirname(this.granule), "../share/granule/stages", name));
  }

  /** Adds one of the stages that were built for test/plugin to the manager's code server. */
  serve(stage: string) {
    const built = join(dirname(this.granule), "../test/plugin/stages");
    for (const name of [stage, `${stage}.json`])
      copyFileSync(join(built, name), join(this.folder, "data", name));
  }

  async start() {
    // Played in real time it outlasts any test, so a slow machine cannot miss a run.
    mkdirSync(join(this.folder, "data"));
    const source = "-v error -f lavfi -i testsrc=size=96x54:rate=10:duration=300 -c:v mpeg4";
    execFileSync("ffmpeg", [...source.split(" "), join(this.folder, "data/long.mp4")]);
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    await this.startManager();
  }

  async startManager() {
    const manager = this.run(
      "manager",
      "--local=3",
      `--port=${this.address ? new URL(this.address).port : 0}`,
      `--state=${this.folder}/state`,
      `--serve=${this.folder}/data`,
    );
    this.manager = manager;
    for await (const line of createInterface(manager.stdout)) {
      this.address = /http:\S+/.exec(line)?.[0] ?? "";
      if (this.address) return;
    }
    assert.fail("The manager printed no address");
  }

  async stopManager() {
    if (this.manager) await terminate(this.manager);
  }

  /** A case that failed may have left a run, which would hold up the next one's. */
  async stopRuns() {
    const headers = { Authorization: `Bearer ${this.address.replace(/.*#token=/, "")}` };
    const runs = (await (
      await fetch(`${this.origin}/api/runs`, { headers })
    ).json()) as RunSummary[];
    const body = JSON.stringify({ force: true });
    for (const { id } of runs.filter((run) => !isOver(run)))
      await fetch(`${this.origin}/api/runs/${id}/stop`, { method: "POST", headers, body });
  }

  lend(name: string, joinString: string) {
    return this.run("host", `--name=${name}`, `--state=${this.folder}/lent`, joinString);
  }

  async end() {
    await Promise.all(this.children.map(terminate));
    this.server.close();
    rmSync(this.folder, { recursive: true });
  }

  private run(command: string, ...rest: string[]) {
    const words = [command, `--allow-download=${this.otherServer}`, ...rest];
    const child = spawn(this.granule, words, { stdio: ["ignore", "pipe", "inherit"] });
    this.children.push(child);
    return child;
  }
}
