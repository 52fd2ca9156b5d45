// Usage: main.ts GRANULE CHROMIUM [PART OF A CASE'S NAME]
import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";
import { chromium, type Browser } from "playwright-core";
import { editing } from "./editing";
import { Grid } from "./grid";
import { running } from "./running";
import { trouble } from "./trouble";
import { Visitor, type Cases } from "./visitor";
import { watching } from "./watching";

const [granule, executablePath, wanted = ""] = process.argv.slice(2);
assert(granule && executablePath, "Give the paths of granule and of Chromium");

/** Runs cases one after the other, on a grid of their own. */
async function visit(suite: TestContext, browser: Browser, granule: string, cases: Cases) {
  const grid = new Grid(granule);
  suite.after(() => grid.end());
  await grid.start();
  for (const [name, body] of Object.entries(cases).filter(([name]) => name.includes(wanted))) {
    await suite.test(name, async () => {
      const visitor = await Visitor.arrive(browser, grid);
      try {
        await body(visitor, grid);
        assert.deepEqual(visitor.mishaps, []);
      } finally {
        await visitor.context.close();
        await grid.stopRuns();
      }
    });
  }
}

// The cases that run a video mostly wait for it, so the others go beside them.
await test("the console, on grids of three local hosts", { concurrency: 2 }, async (suite) => {
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu"] });
  suite.after(() => browser.close());
  const groups = Object.entries({ running, others: { ...editing, ...watching, ...trouble } });
  await Promise.all(
    groups.map(([name, cases]) =>
      suite.test(name, { concurrency: 1 }, (group) => visit(group, browser, granule, cases)),
    ),
  );
});
