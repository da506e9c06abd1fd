import type { JSX } from "preact";
import { LearnerPanel } from "../features/learner/LearnerPanel";
import { DropZone } from "../features/sample/DropZone";
import { SamplePanel } from "../features/sample/SamplePanel";
import { TargetButton } from "../features/targets/TargetButton";
import { Footer } from "./About";
import { Header } from "./Header";
import { isCompact, isSidebarOpen } from "./modes";
import { Workspace } from "./Workspace";

export function App(): JSX.Element {
  return (
    <div class="app">
      <Header />
      {(!isCompact.value || isSidebarOpen.value) && (
        <aside class="sidebar" aria-label="Sample and learner">
          <SamplePanel actions={<TargetButton />} />
          <LearnerPanel />
          <Footer />
        </aside>
      )}
      <Workspace />
      <DropZone />
    </div>
  );
}
