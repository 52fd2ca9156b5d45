import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import type { Browser, BrowserContext, Locator, Page } from "playwright-core";
import type { Grid } from "./grid";

export type Cases = Record<string, (visitor: Visitor, grid: Grid) => Promise<void>>;

/** Someone with a fresh browser profile, and the things that they do to the page. */
export class Visitor {
  /** Scripts' errors, alerts, breaches of the security policy, and requests to other origins. */
  readonly mishaps: string[] = [];

  private constructor(
    readonly context: BrowserContext,
    public page: Page,
  ) {}

  static async arrive(browser: Browser, grid: Grid) {
    const context = await browser.newContext({
      viewport: { width: 1400, height: 850 },
      reducedMotion: "reduce",
      permissions: ["clipboard-read", "clipboard-write"],
    });
    context.setDefaultTimeout(45_000);
    const visitor = new Visitor(context, await context.newPage());
    const note = (mishap: string) => visitor.mishaps.push(mishap);
    context.on("weberror", (event) => note(String(event.error())));
    context.on("dialog", (dialog) => {
      note(`an alert: ${dialog.message()}`);
      void dialog.dismiss();
    });
    context.on("console", (message) => {
      if (message.text().includes("Content Security Policy")) note(message.text());
    });
    context.on("request", (request) => {
      if (new URL(request.url()).origin !== grid.origin) note(`a request for ${request.url()}`);
    });
    await visitor.page.goto(grid.address);
    await visitor.page.waitForURL(/#\//);
    await visitor.goTo("Design");
    await visitor.button("Add decode").waitFor();
    return visitor;
  }

  /** Closes the tab, and comes back to the bare address. */
  async reopen() {
    const { origin } = new URL(this.page.url());
    await this.page.close();
    this.page = await this.context.newPage();
    await this.page.goto(origin);
  }

  button = (name: string) => this.page.getByRole("button", { name, exact: true });
  field = (label: string) => this.page.getByLabel(label, { exact: true });
  lane = (host: string) => this.page.locator(".canvas").getByRole("region", { name: host });
  card = (name: string) => this.page.locator(".react-flow__node-step", { hasText: name });

  sees = (text: string | RegExp) => this.page.getByText(text).first().waitFor();
  seesState = (state: string) => this.field("State").getByText(state).waitFor();
  goTo = (page: string) => this.field("Pages").getByRole("link", { name: page }).click();
  openTab = (name: string) => this.page.getByRole("tab", { name }).click();

  async drag(from: Locator, to: Locator) {
    await from.hover();
    await this.page.mouse.down();
    const box = await to.boundingBox();
    assert(box);
    await this.page.mouse.move(box.x + box.width / 2, box.y + box.height / 2, { steps: 4 });
    await this.page.mouse.up();
  }

  async press(...keys: string[]) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  hasFocusOn = (target: Locator) => target.and(this.page.locator(":focus")).waitFor();

  async tabTo(target: Locator) {
    await target.waitFor();
    for (let presses = 0; presses < 60; ++presses) {
      if (await target.evaluate((element) => element === document.activeElement)) return;
      await this.press("Tab");
    }
    assert.fail("The Tab key does not get there");
  }

  async download(button: string): Promise<Buffer> {
    const download = this.page.waitForEvent("download");
    await this.button(button).click();
    return readFile(await (await download).path());
  }

  async exported(): Promise<unknown> {
    return JSON.parse(String(await this.download("Export")));
  }

  async import(content: object | string) {
    const chooser = this.page.waitForEvent("filechooser");
    await this.button("Import").click();
    const buffer = Buffer.from(typeof content === "string" ? content : JSON.stringify(content));
    await (await chooser).setFiles({ name: "mine.json", mimeType: "application/json", buffer });
  }

  /** Waits for a picture that the browser could decode, other than the one at `known`. */
  async seesFrame(known = ""): Promise<string> {
    const source = await this.page.waitForFunction((known) => {
      const image = document.querySelector<HTMLImageElement>(".preview img");
      return image && image.naturalWidth > 0 && image.src !== known ? image.src : "";
    }, known);
    return source.jsonValue();
  }
}
