import { afterEach, expect, test, vi } from "vitest";
import { useStepKeys } from "../../www/lib/keyboardNavigation";

vi.mock("preact/hooks", () => ({ useEffect: (effect) => effect() }));

afterEach(() => vi.unstubAllGlobals());

class MockElement {
  constructor(tagName) {
    this.tagName = tagName;
  }

  closest(selectorList) {
    return selectorList.split(", ").includes(this.tagName) ? this : null;
  }
}

/** Sends one key event to `useStepKeys`. Returns the calls of `onStep`, and whether the default was prevented. */
function pressKey({ tagName = "body", ...properties }, isHandled = true) {
  const [addEventListener, onStep, preventDefault] = [vi.fn(), vi.fn(() => isHandled), vi.fn()];
  vi.stubGlobal("Element", MockElement);
  vi.stubGlobal("addEventListener", addEventListener);
  useStepKeys(onStep);
  const [, listener] = addEventListener.mock.lastCall;
  listener({ target: new MockElement(tagName), shiftKey: false, preventDefault, ...properties });
  return { steps: onStep.mock.calls, isDefaultPrevented: preventDefault.mock.calls.length > 0 };
}

test.for([
  [{ key: "ArrowRight" }, [1, false]],
  [{ key: "ArrowLeft", shiftKey: true }, [-1, true]],
  [{ key: "PageDown", tagName: "select" }, [1, false]],
])("%j calls onStep with %j", ([event, expected]) => {
  expect(pressKey(event)).toEqual({ steps: [expected], isDefaultPrevented: true });
});

test.for([
  { key: "a" },
  { key: "ArrowLeft", altKey: true },
  { key: "ArrowRight", defaultPrevented: true },
  { key: "ArrowRight", tagName: "select" },
  { key: "PageDown", tagName: "textarea" },
])("%j is ignored", (event) => {
  expect(pressKey(event)).toEqual({ steps: [], isDefaultPrevented: false });
});

test("the default action is kept if onStep returns false", () => {
  expect(pressKey({ key: "PageUp" }, false)).toEqual({ steps: [[-1, false]], isDefaultPrevented: false });
});
