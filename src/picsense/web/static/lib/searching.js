import { get } from "./api.js";

export const PAGE = 24;
export const MOST_AT_ONCE = 480;

/** The best `count` pictures. Those of an `earlier` answer to this query are not fetched again. */
export async function search(query, count, signal, earlier) {
  let ranking = earlier;
  do {
    const before = ranking?.pictures ?? [];
    const top = Math.min(count - before.length, MOST_AT_ONCE);
    ranking = await get("/api/search", { ...query, top, offset: before.length }, signal);
    const isLast = ranking.pictures.length < top;
    ranking.pictures.unshift(...before);
    if (isLast) break;
  } while (ranking.pictures.length < count);
  return ranking;
}
