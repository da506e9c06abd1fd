import { expect, test } from "vitest";
import { filterEvents, findLastEvent } from "../../www/lib/runEvents";

const EVENTS = [{ type: "phase", text: "first" }, { type: "other" }, { type: "phase", text: "second" }];

test("filterEvents returns the events of one type, in order", () => {
  expect(filterEvents(EVENTS, "phase").map(({ text }) => text)).toEqual(["first", "second"]);
});

test("findLastEvent returns the last event of one type, or undefined", () => {
  expect(findLastEvent(EVENTS, "phase").text).toBe("second");
  expect(findLastEvent(EVENTS, "missing")).toBeUndefined();
});
