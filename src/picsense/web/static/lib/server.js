// What the server offers, and how its folder stands. It is asked again every second.

import { get } from "./api.js";
import { redraw } from "./dom.js";
import { chosenSets } from "./symbols.js";

export const server = { status: null, error: "" };

/** Changes when no earlier answer holds: with the server's run, and with the symbol sets. */
export const run = () => `${server.status.run} ${chosenSets()}`;

/** Changes whenever the same question might get another answer. */
export const revision = () => `${run()} ${server.status.folder?.revision}`;

/** Calls `changed` once the first status is in, and whenever answers may be out of date. */
export async function follow(changed) {
  const state = () => server.status && !server.error && revision();
  for (let before; ; ) {
    const shown = JSON.stringify(server);
    try {
      server.status = await get("/api/status");
      server.error = "";
    } catch (error) {
      server.error = error.message;
    }
    if (state() && state() !== before) await changed();
    before = state();
    if (JSON.stringify(server) !== shown) redraw();
    await new Promise((resolve) => setTimeout(resolve, 1000));
  }
}
