// A search by an example: one of the served pictures (`like`, its name) or the user's own (`own`).

import { get, send } from "./api.js";
import { Job } from "./job.js";
import { keep, recall } from "./kept.js";
import { ownFile, restoreOwn } from "./own.js";
import { MOST_AT_ONCE, PAGE } from "./searching.js";

export const example = recall("example", { like: "", own: "", count: PAGE });
/** Its result is a ranking. */
export const similar = new Job();

export const hasExample = () => Boolean(example.like || example.own);

export function setExample({ like = "", own = "" }) {
  const count = like === example.like && own === example.own ? example.count : PAGE;
  keep("example", Object.assign(example, { like, own, count }));
  similar.clear();
  findSimilar();
}

export function findSimilar() {
  if (!hasExample()) return;
  const { like, own, count: top } = example;
  similar.run(async (signal) => {
    if (like) return get("/api/search", { like, top }, signal);
    if (!(await restoreOwn([own])).length)
      throw new Error("This browser no longer has the picture.");
    return (await send("/api/search", { like: ownFile(own), top }, signal)).json();
  });
}

export const canShowMore = () => example.count < Math.min(similar.result?.total, MOST_AT_ONCE);

export function showMore() {
  keep("example", Object.assign(example, { count: example.count + PAGE }));
  findSimilar();
}
