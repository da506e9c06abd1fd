import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { ExampleInfo } from "#core";
import { Button, Menu, MenuItem, useQuery } from "../components/controls";
import { core } from "../engine";
import { ExportMenu } from "../features/export/ExportMenu";
import { LessonsMenu } from "../features/lessons/LessonsMenu";
import { RecentMenu } from "../features/recent/RecentMenu";
import { ShareDialog } from "../features/share/ShareDialog";
import { isEmbedded, isPresenting, openExample, showError } from "../state";
import { isCompact, isSidebarOpen } from "./modes";
import { toggleTheme } from "./theme";

function Logo(): JSX.Element {
  return (
    <h1 class="logo">
      <svg viewBox="0 0 40 24" aria-hidden="true">
        <circle cx="8" cy="14" r="6.5" fill="var(--accent)" />
        <circle cx="32" cy="14" r="6.5" />
        <path d="M12 5.5q8-6.5 15-.5m-.6-3.6L27 5l-3.6.3" />
      </svg>
      PFA Lab
    </h1>
  );
}

function ExamplesMenu(): JSX.Element {
  const examples = useQuery((): Promise<ExampleInfo[]> => core.listExamples(), []).value ?? [];
  return (
    <Menu label="Examples">
      {examples.map(
        ({ id, title, summary }: ExampleInfo): JSX.Element => (
          <MenuItem key={id} hint={summary} onSelect={(): void => void openExample(id).catch(showError)}>
            {title}
          </MenuItem>
        ),
      )}
    </Menu>
  );
}

function ShareButton(): JSX.Element {
  const [isOpen, setIsOpen] = useState(false);
  return (
    <>
      <Button icon="link" class="share-button" onClick={(): void => setIsOpen(true)}>
        Share
      </Button>
      {isOpen && <ShareDialog onClose={(): void => setIsOpen(false)} />}
    </>
  );
}

/** A link that opens the embedded run in a new tab, without embed mode. */
function FullPageLink(): JSX.Element {
  const url = new URL(location.href);
  url.searchParams.delete("embed");
  return (
    <a class="button quiet" href={url.href} target="_blank" rel="noopener">
      Open in a new tab
    </a>
  );
}

export function Header(): JSX.Element {
  const toggleSidebar = (): void => {
    isSidebarOpen.value = !isSidebarOpen.value;
  };
  const togglePresentMode = (): void => {
    isPresenting.value = !isPresenting.value;
  };
  return (
    <header class="header">
      <Logo />
      <nav class="header-menus" aria-label="Open">
        {isCompact.value && (
          <Button variant="quiet" icon="sliders" aria-expanded={isSidebarOpen.value} onClick={toggleSidebar}>
            Settings
          </Button>
        )}
        {!isEmbedded && <ExamplesMenu />}
        {!isEmbedded && <LessonsMenu />}
        {!isCompact.value && <RecentMenu />}
      </nav>
      {!isCompact.value && <p class="hint tagline">Learns probabilistic automata from strings.</p>}
      {!isCompact.value && (
        <div class="header-export">
          <ExportMenu />
        </div>
      )}
      <div class="header-actions">
        <Button
          variant="quiet"
          icon="theme"
          label="Switch between light and dark"
          onClick={(): void => toggleTheme(!isEmbedded)}
        />
        {isEmbedded ? (
          <FullPageLink />
        ) : (
          <Button
            variant="quiet"
            class="present-button"
            icon={isPresenting.value ? "close" : "present"}
            onClick={togglePresentMode}
          >
            {isPresenting.value ? "Stop presenting" : "Present"}
          </Button>
        )}
        {!isCompact.value && <ShareButton />}
      </div>
    </header>
  );
}
