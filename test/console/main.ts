// Usage: main.ts GRANULE CHROMIUM [PART OF A CASE'S NAME]
import assert from "node:assert/strict";
import { test } from "node:test";
import { chromium } from "playwright-core";
import { editing } from "./editing";
import { Grid } from "./grid";
import { running } from "./running";
import { trouble } from "./trouble";
import { Visitor } from "./visitor";
import { watching } from "./watching";

const [granule, executablePath, wanted = ""] = process.argv.slice(2);
assert(granule && executablePath, "Give the paths of granule and of Chromium");

await test("the console, on a grid of three local hosts", async (suite) => {
  const grid = new Grid(granule);
  suite.after(() => grid.end());
  await grid.start();
  const browser = await chromium.launch({ executablePath });
  suite.after(() => browser.close());

  const cases = Object.entries({ ...running, ...editing, ...watching, ...trouble });
  for (const [name, body] of cases.filter(([name]) => name.includes(wanted))) {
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
});
