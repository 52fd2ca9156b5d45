import assert from "node:assert/strict";
import type { Cases } from "./visitor";

const decode = { url: "decode.so", host: "local2", parameters: { video: "sample.mp4" } };
const paint = { url: "paint.so", name: "brush", movable: false, parameters: { radius: 2 } };
const encode = { url: "encode.so" };
const pipeline = { format: 1, name: "mine", retries: 1, stages: [decode, paint, encode] };

export const editing: Cases = {
  async "a file is imported, edited, kept and exported whole"(user) {
    await user.import(pipeline);
    await user.field("Spares").fill("2");
    await user.import("{ not JSON");
    await user.sees("mine.json is not a pipeline file");
    await user.import({ stages: [{ url: "paint.so", hots: "local1" }] });
    await user.sees("stages.0.hots");

    await user.card("brush").click();
    await user.field("radius").fill("0");
    await user
      .field("Problems")
      .getByText(/brush.*radius/)
      .waitFor();
    await user.button("Undo").click();
    await user.card("brush").getByRole("button").press("Delete");
    assert.deepEqual(await user.exported(), { ...pipeline, spares: 2, stages: [decode, encode] });
    await user.sees("Ready to start");
    await user.press("Control+z");

    await user.button("Cut the wire from brush").click();
    await user.sees("brush: it is not wired");
    await user.reopen();
    await user.button("Wire from top to bottom").click();
    await user.sees("Ready to start");
    assert.deepEqual(await user.exported(), { ...pipeline, spares: 2 });
  },

  async "a wire cannot close a loop"(user) {
    await user.import({ stages: [{ url: "paint.so" }, { url: "preview.so" }] });
    await user.sees("must start with a source");
    await user.drag(user.card("preview").locator(".source"), user.card("paint"));
    assert.deepEqual(await user.exported(), {
      format: 1,
      stages: [{ url: "paint.so" }, { url: "preview.so" }],
    });
  },

  async "any of 200 hosts takes a stage"(user) {
    await user.page.route("**/api/hosts", async (route) => {
      const [model] = (await (await route.fetch()).json()) as object[];
      const json = Array.from({ length: 200 }, (_, index) => ({ ...model, name: `node${index}` }));
      await route.fulfill({ json });
    });
    await user.field("Filter hosts").fill("node187");
    await user.drag(user.button("Add paint"), user.page.locator(".host-list li"));
    await user.button("paint on node187").waitFor();
    assert.equal(await user.page.locator(".lane").count(), 5);
    await user.page.unrouteAll({ behavior: "ignoreErrors" });
  },
};
