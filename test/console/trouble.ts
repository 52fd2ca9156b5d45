import assert from "node:assert/strict";
import { terminate } from "./grid";
import type { Cases } from "./visitor";

const markup = (word: string) => `<img src=x onerror=alert(1) class=injected>${word}`;

export const trouble: Cases = {
  async "names and logs that look like markup stay text"(user, grid) {
    async function seesAsText(where: string, word: string) {
      await user.page.locator(where).getByText(markup(word)).first().waitFor();
      assert.equal(await user.page.locator(".injected").count(), 0);
    }

    await user.button("Add a host").click();
    await user.button("Copy").click();
    await user.button("Copied").press("Escape");
    const command = await user.page.evaluate(() => navigator.clipboard.readText());
    const host = grid.lend(markup("host"), command.replace("granule host ", ""));
    await seesAsText(".host-list", "host");

    const manifest = JSON.parse(String(grid.bundled("decode.so.json"))) as object;
    const named = { ...manifest, name: markup("stage"), description: markup("description") };
    grid.published.set("/odd.so", grid.bundled("decode.so"));
    grid.published.set("/odd.so.json", JSON.stringify(named));
    grid.published.set("/odd.mp4", "This is no video, so the stage fails and is named.");
    await user.field("URL of a stage").fill(`http://${grid.otherServer}/missing.so`);
    await user.press("Enter");
    await user.page.getByRole("alert").getByText("missing.so").waitFor();
    await user.field("URL of a stage").fill(`http://${grid.otherServer}/odd.so`);
    await user.press("Enter");
    await seesAsText(".palette", "description");

    await user.field("Name").fill(markup("run"));
    await user.drag(user.button(`Add ${markup("stage")}`), user.lane("local1"));
    await user.field("video").fill(`http://${grid.otherServer}/odd.mp4`);
    await user.drag(user.button("Add preview"), user.lane(markup("host")));
    await seesAsText(".problems", "stage");
    await user.button("Wire from top to bottom").click();
    await user.button("Start").click();
    await user.seesState("failed");
    await seesAsText(".banner", "stage");
    await seesAsText("[role=log]", "stage");
    await seesAsText(".lane", "host");
    await seesAsText(".run-list", "run");

    await user.button("Delete").click();
    await user.page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
    await user.page.getByText(markup("run")).first().waitFor({ state: "detached" });
    await user.goTo("Design");
    await user.button(`Remove ${markup("stage")} from the palette`).click();
    await user.button(`Add ${markup("stage")}`).waitFor({ state: "detached" });
    await user.goTo("Hosts");
    await seesAsText("table", "host");
    await terminate(host);
    await user.button("Forget").click();
    await user.page.getByText(markup("host")).waitFor({ state: "detached" });
  },

  async "a wrong token is explained, and the right one can be pasted"(user, grid) {
    await user.page.goto(`${grid.origin}/#token=wrong`);
    await user.sees("does not accept this token");
    await user.field("Token").fill(grid.address);
    await user.press("Enter");
    await user.lane("local1").waitFor();
  },

  async "a lost manager is explained until it is back"(user, grid) {
    await user.button("Edit the example").click();
    await grid.stopManager();
    const warning = user.page.getByRole("alert").getByText("The manager does not answer");
    await warning.waitFor();
    await grid.startManager();
    await warning.waitFor({ state: "detached" });
    await user.sees("Ready to start");
  },
};
