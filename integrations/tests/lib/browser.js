import { join } from "node:path";
import { launchBrowser } from "../../../crates/satim-server/tests/scripts/browser/browser.js";

export * from "../../../crates/satim-server/tests/scripts/browser/steps.js";

export const REFUSED_CARD = "6280580610061110";

/** Shop platforms load fonts and pictures from their makers. This browser reaches only this machine. */
export const startBrowser = () => launchBrowser(["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]);

/** A new visitor, with no cookies. If a test is given, the tab closes when it ends. */
export async function openTab(browser, test) {
  const context = await browser.newContext({ viewport: { width: 1200, height: 900 } });
  test?.after(() => context.close());
  context.setDefaultTimeout(120_000);
  return context.newPage();
}

/** Keeps a picture of a page or of a part of it, if SATIM_SCREENSHOTS names a folder. */
export async function screenshot(subject, name) {
  if (process.env.SATIM_SCREENSHOTS) await subject.screenshot({ path: join(process.env.SATIM_SCREENSHOTS, `${name}.png`), fullPage: true });
}
