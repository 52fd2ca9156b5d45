import assert from "node:assert/strict";
import type { Report } from "../src/api/types";
import type { Cases } from "./visitor";

export const running: Cases = {
  async "one click runs the example to its end"(user) {
    assert.doesNotMatch(user.page.url(), /token/);
    await user.button("Run the example").click();
    await user.seesFrame();
    await user.seesState("done");
    await user.sees("Efficiency");

    await user.openTab("Files");
    const video = await user.download("Download painted.mp4");
    assert.equal(video.toString("latin1", 4, 8), "ftyp");
    const report = await user.download("Download run-1-report.json");
    assert.equal((JSON.parse(String(report)) as Report).items, 250);

    await user.button("Edit a copy").click();
    await user.sees("Ready to start");
    await user.button("paint on any host").click();
    assert.equal(await user.field("radius").inputValue(), "4");
  },

  async "the mouse builds a pipeline, which runs on while the page is closed"(user) {
    const listed = user.page.locator(".host-list li", { hasText: "local3" });
    await user.drag(user.button("Add encode"), listed);
    await user.drag(user.button("Add decode"), user.lane("local1"));
    await user.drag(user.button("Add paint"), user.lane("Any host"));
    await user.drag(user.button("Add preview"), user.lane("local3"));
    await user.field("real_time").check();
    await user.drag(user.button("paint on any host"), user.lane("local2"));
    await user.card("decode").getByText("2 problems").waitFor();

    const output = (name: string) => user.card(name).locator(".source");
    await user.drag(output("decode"), user.card("paint").locator(".target"));
    await user.drag(output("paint"), user.card("preview"));
    await user.drag(output("preview"), user.card("encode"));
    await user.card("decode").getByText("1 problem").waitFor();
    assert(await user.button("Start").isDisabled());
    await user.button("decode on local1").click();
    await user.field("video").fill("long.mp4");
    await user.sees("Ready to start");
    await user.button("Start").click();

    await user.seesState("running");
    await user.reopen();
    await user.seesState("running");
    await user.seesFrame(await user.seesFrame());
    await user.page.locator("article.bottleneck").waitFor();
    const links = user.page.locator(".wire-label", { hasText: /^[1-9][\d.]*\/s.*\d% full$/ });
    await links.nth(2).waitFor();
    await user
      .field("paint")
      .getByText(/busy\d+%idle\d+%blocked\d+%/)
      .waitFor();
    await user.page.getByRole("log").getByText("manager").first().waitFor();

    await user.button("Stop").click();
    await user.seesState("stopped");
    await user.page.locator(".report li", { hasText: /^paint.* items? on local2/ }).waitFor();
    await user.openTab("Files");
    await user.button("Download painted.mp4").waitFor();
    await user.goTo("Design");
    await user.button("paint on local2").waitFor();
  },

  async "the keyboard alone builds a pipeline, forces it to stop and runs it again"(user) {
    async function add(name: string, host: string) {
      await user.tabTo(user.button(`Add ${name}`));
      await user.press("Enter");
      await user.hasFocusOn(user.field("Host"));
      await user.page.keyboard.type(host);
    }
    async function backToPalette() {
      await user.press("Escape");
      await user.hasFocusOn(user.button("Add decode"));
    }
    async function pressButton(name: string) {
      await user.tabTo(user.button(name));
      await user.press("Enter");
    }

    await add("decode", "local2");
    await user.tabTo(user.field("video"));
    await user.page.keyboard.type("long.mp4");
    await backToPalette();
    await add("preview", "local1");
    await user.tabTo(user.field("Reads from"));
    await user.press("ArrowDown");
    await user.tabTo(user.field("real_time"));
    await user.press("Space");
    await backToPalette();
    await user.tabTo(user.button("preview on local1"));
    await user.press("ArrowRight", "ArrowRight");
    await user.hasFocusOn(user.button("preview on local3"));
    await user.sees("Ready to start");
    await user.press("Control+Enter");

    await user.seesFrame();
    await user.lane("local3").waitFor();
    await pressButton("Force stop");
    await pressButton("Force");
    await user.seesState("stopped");
    await pressButton("Run again");
    await user.seesState("running");
    await pressButton("Stop");
    await user.seesState("stopped");
  },
};
