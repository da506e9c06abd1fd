import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Dialog, Icon, useQuery } from "../components/controls";
import { core } from "../engine";

function Licences(): JSX.Element {
  const [isOpen, setIsOpen] = useState(false);
  const loadLicences = async (): Promise<string> => (await import("virtual:licences")).default;
  const notices = useQuery(
    (): Promise<string> | undefined => (isOpen ? loadLicences() : undefined),
    [isOpen],
  );
  return (
    <details onToggle={(): void => setIsOpen(true)}>
      <summary>Licences</summary>
      <textarea class="licences mono" aria-label="Licences" readOnly value={notices.value ?? notices.error} />
    </details>
  );
}

function AboutDialog({ onClose }: { onClose: () => void }): JSX.Element {
  const version = useQuery((): Promise<string> => core.engineVersion(), []).value;
  return (
    <Dialog title={`PFA Lab ${version ?? ""}`} onClose={onClose}>
      <p>
        PFA Lab learns probabilistic finite automata from strings. Everything runs in this tab: the page makes
        no request to another site, and your samples stay in this browser until you share them.
      </p>
      <p class="hint">
        The state-merging learners and the first example follow chapter 16 of Colin de la Higuera's{" "}
        <cite>Grammatical Inference</cite> (2010). The Gibbs sampler and the n-gram learners follow Shibata
        and Yoshinaka's winning entry in the PAutomaC competition.
      </p>
      {import.meta.env.MODE === "production" && (
        <div class="row">
          <a class="button" href="pfalab-offline.html" download="pfalab-offline.html">
            <Icon name="download" />
            Download for offline use
          </a>
          <span class="hint">The copy is one HTML file that works without a server.</span>
        </div>
      )}
      <Licences />
    </Dialog>
  );
}

export function Footer(): JSX.Element {
  const [isOpen, setIsOpen] = useState(false);
  return (
    <div class="sidebar-footer hint">
      Nothing is uploaded.
      <button type="button" class="link" onClick={(): void => setIsOpen(true)}>
        {import.meta.env.MODE === "offline" ? "About" : "About, offline copy"}
      </button>
      {isOpen && <AboutDialog onClose={(): void => setIsOpen(false)} />}
    </div>
  );
}
