// The user's own pictures. They stay in this browser, and go to the server only to be looked at.
// lib/sweeping.js removes those that nothing uses.

import { send } from "./api.js";
import { redraw } from "./dom.js";
import { large, newId } from "./kept.js";
import { server } from "./server.js";
import { megabytes } from "./wording.js";

const PREVIEW_SIDE = 1200;
const held = new Map(); // By id: { name, blob, preview, thumbnail, problem }.
let previews = Promise.resolve();

export const ownPicture = (id) => held.get(id);
export const ownFile = (id, name = held.get(id).name) => new File([held.get(id).blob], name);

/** Its preview, since a download holds only a reduced copy anyway. */
export function reducedFile(id) {
  const { name, blob, preview } = held.get(id);
  return new File([preview ?? blob], name);
}

export const fromBase64 = (jpeg) =>
  new Blob([Uint8Array.from(atob(jpeg), (each) => each.charCodeAt(0))], { type: "image/jpeg" });

/** For a JPEG that the server has given. Returns its id. */
export async function addReduced(name, blob) {
  const id = newId();
  held.set(id, { name, blob, preview: blob, thumbnail: URL.createObjectURL(blob) });
  await large.put(id, { name, blob, preview: blob });
  return id;
}

/** Returns its id. It is copied now, since the file may be moved later. */
export async function addOwn(file) {
  const limit = server.status.max_picture_bytes;
  if (file.size > limit) throw new Error(`it is larger than ${megabytes(limit)}`);
  const bytes = await file.arrayBuffer().catch(() => {
    throw new Error("it cannot be read, and may be a folder");
  });
  const id = newId();
  const picture = { name: file.name, blob: new Blob([bytes]) };
  held.set(id, picture);
  await large.put(id, picture);
  return id;
}

/** Returns those that this browser still has. */
export async function restoreOwn(ids) {
  for (const id of ids.filter((each) => !held.has(each))) {
    const picture = await large.get(id);
    if (!picture) continue;
    held.set(id, picture);
    if (picture.preview) picture.thumbnail = URL.createObjectURL(picture.preview);
    else preview(id);
  }
  return ids.filter((id) => held.has(id));
}

/** For when the server is back. */
export function previewAgain() {
  for (const [id, picture] of held) if (picture.problem) preview(id);
}

/** The server draws it: a browser cannot show HEIC, and would lose a black symbol on dark. */
export function preview(id) {
  previews = previews.then(async () => {
    const picture = held.get(id);
    picture.problem = "";
    try {
      const response = await send(`/api/preview?size=${PREVIEW_SIDE}`, { picture: ownFile(id) });
      const { name, blob } = picture;
      picture.preview = await response.blob();
      picture.thumbnail = URL.createObjectURL(picture.preview);
      large.put(id, { name, blob, preview: picture.preview });
    } catch (error) {
      picture.problem = error.message;
    }
    redraw();
  });
  return previews;
}
