// Date.parse alone will not do: it takes 30 February, and reads a time with no zone as local.
const DATE_AND_TIME =
  /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d(?::?\d\d)?)?)?$/i;
const TIMESTAMP = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/;

/** Milliseconds since 1970, in UTC if no zone is named; null if no calendar has the date (Q4). */
export function instantOf(text) {
  const [, date, time = "00:00", zone = "Z"] = DATE_AND_TIME.exec(text) ?? [];
  if (!date || !new Date(date).toJSON()?.startsWith(date)) return null;
  const fullZone = zone.length === "+hh".length ? `${zone}:00` : zone;
  const instant = Date.parse(`${date}T${time}${fullZone}`);
  return Number.isNaN(instant) ? null : instant;
}

export const isTimestamp = (value) =>
  typeof value === "string" && TIMESTAMP.test(value) && instantOf(value) !== null;

export const now = () => new Date().toISOString();
