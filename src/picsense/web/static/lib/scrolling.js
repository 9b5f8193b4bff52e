// A reload keeps the place. The browser would look for it before the answers have come.

import { attempt } from "./kept.js";

let wanted = attempt(() => JSON.parse(sessionStorage.place ?? "null"));

addEventListener("pagehide", () =>
  attempt(() => sessionStorage.setItem("place", JSON.stringify([location.hash, scrollY]))),
);

for (const event of ["wheel", "pointerdown", "keydown"]) {
  addEventListener(event, () => {
    wanted = null;
  });
}

/** Call after each drawing. It stops once the place is reached, or the user has moved on. */
export function returnToPlace() {
  if (!wanted) return;
  const [address, top] = wanted;
  if (address === location.hash) scrollTo({ top });
  if (address !== location.hash || scrollY >= top - 1) wanted = null;
}
