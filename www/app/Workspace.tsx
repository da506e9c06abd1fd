import type { JSX } from "preact";
import { useErrorBoundary, useLayoutEffect, useRef } from "preact/hooks";
import { Button, Notice } from "../components/controls";
import { getErrorMessage } from "../engine";
import { CompareTab } from "../features/compare/CompareTab";
import { RunBar } from "../features/learner/RunBar";
import { ToolbarSlider } from "../features/learner/Slider";
import { LessonBar } from "../features/lessons/LessonBar";
import { run, setView, tab } from "../state";
import { dismissMessage, type Message, messages } from "../state/messages";
import { TABS, type Tab } from "../state/view";
import { ExploreTab } from "./ExploreTab";
import { UseTab } from "./UseTab";
import { WatchTab } from "./WatchTab";

const TAB_LABELS: Record<Tab, string> = {
  watch: "Watch",
  explore: "Explore",
  use: "Use",
  compare: "Compare",
};

function Tabs(): JSX.Element {
  const handleKeyDown = (event: KeyboardEvent): void => {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (!step) return;
    // Prevent the key from also reaching `useStepKeys`.
    event.stopPropagation();
    const nextTab = TABS.at((TABS.indexOf(tab.value) + step) % TABS.length);
    setView("tab", nextTab);
    document.getElementById(`tab-${nextTab}`)?.focus();
  };
  return (
    <div class="tabs" role="tablist" aria-label="Views" onKeyDown={handleKeyDown}>
      {TABS.map(
        (name: Tab): JSX.Element => (
          <button
            key={name}
            id={`tab-${name}`}
            type="button"
            role="tab"
            aria-selected={name === tab.value}
            aria-controls="view"
            tabIndex={name === tab.value ? 0 : -1}
            onClick={(): void => setView("tab", name)}
          >
            {TAB_LABELS[name]}
          </button>
        ),
      )}
    </div>
  );
}

function Messages(): JSX.Element {
  return (
    <>
      {messages.value.map(
        ({ topic, tone, text, action }: Message): JSX.Element => (
          <Notice key={topic} tone={tone} onDismiss={(): void => dismissMessage(topic)}>
            {text}{" "}
            {action && (
              <Button small onClick={action.onClick}>
                {action.label}
              </Button>
            )}
          </Notice>
        ),
      )}
    </>
  );
}

function TabContent(): JSX.Element {
  const [error, resetError] = useErrorBoundary();
  if (error) {
    return (
      <Notice tone="error">
        This view could not be displayed: {getErrorMessage(error)}{" "}
        <Button small onClick={resetError}>
          Try again
        </Button>
      </Notice>
    );
  }
  const View = { watch: WatchTab, explore: ExploreTab, use: UseTab, compare: CompareTab }[tab.value];
  return <View />;
}

/** Scrolls to the sidebar, which is below the views on a narrow screen. */
function ScrollToSidebarButton(): JSX.Element {
  const scrollToSidebar = (): void => document.querySelector(".sidebar")?.scrollIntoView();
  return (
    <Button variant="quiet" small icon="sliders" class="scroll-to-sidebar" onClick={scrollToSidebar}>
      Set up
    </Button>
  );
}

export function Workspace(): JSX.Element {
  const topRef = useRef<HTMLDivElement>(null);
  // The CSS subtracts `--top-height` from the height of the main figure, so that its controls stay on screen.
  useLayoutEffect((): (() => void) => {
    const element = topRef.current as HTMLElement;
    const observer = new ResizeObserver((): void => {
      element.parentElement?.style.setProperty("--top-height", `${element.offsetHeight}px`);
    });
    observer.observe(element);
    return (): void => observer.disconnect();
  }, []);
  return (
    <main class="workspace">
      <div ref={topRef} class="workspace-top">
        <Messages />
        <LessonBar />
        <div class="workspace-header">
          <Tabs />
          <ScrollToSidebarButton />
          <RunBar />
          {run.value && tab.value !== "compare" && <ToolbarSlider />}
        </div>
        {run.value?.error && <Notice tone="error">Learning stopped: {run.value.error}</Notice>}
      </div>
      <div id="view" class="view" role="tabpanel" aria-labelledby={`tab-${tab.value}`}>
        <TabContent key={tab.value} />
      </div>
    </main>
  );
}
