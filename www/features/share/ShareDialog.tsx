import type { JSX, TargetedEvent } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { SharedLink, SharedRunHandle } from "#core";
import { Button, Checkbox, Dialog, Notice, useQuery } from "../../components/controls";
import { getErrorCode, type Remote } from "../../engine";
import { downloadFile } from "../../lib/download";
import { formatCount } from "../../lib/format";
import { importedModel, showError } from "../../state";
import type { SharedField } from "../../state/linkState";
import {
  captureSnapshot,
  describeContents,
  hasOptionalColumns,
  type Snapshot,
  shareSnapshot,
} from "./snapshot";
import "./share.css";

interface SharedResult {
  handle: Remote<SharedRunHandle>;
  link: SharedLink | Error;
  includesColumns: boolean;
}

/** Returns the page's URL without its query and fragment. */
function getSiteUrl(): string {
  return location.href.split(/[?#]/)[0];
}

function CopyField({
  label,
  text,
  autoCopy,
}: {
  label: string;
  text: string;
  autoCopy?: boolean;
}): JSX.Element {
  const [isCopied, setCopied] = useState<boolean>();
  const copyText = async (): Promise<void> => {
    await navigator.clipboard.writeText(text);
    setCopied(true);
  };
  useEffect((): void => {
    // A browser may deny clipboard access outside a click handler. The Copy button is the fallback.
    if (autoCopy) copyText().catch((): void => {});
  }, [text]);
  return (
    <>
      <div class="copy-field">
        <input
          class="mono"
          aria-label={label}
          readOnly
          value={text}
          onFocus={(event: TargetedEvent<HTMLInputElement>): void => event.currentTarget.select()}
        />
        <Button
          variant={autoCopy ? "primary" : undefined}
          icon={isCopied ? "check" : "link"}
          aria-live="polite"
          onClick={(): void => void copyText().catch((): void => setCopied(false))}
        >
          {isCopied ? "Copied" : "Copy"}
        </Button>
      </div>
      {isCopied === false && (
        <p class="hint">The browser denied access to the clipboard. Select the text and copy it manually.</p>
      )}
    </>
  );
}

function LinkDetails({ link }: { link: SharedLink }): JSX.Element {
  const iframeHtml = `<iframe src="${link.url.replace("#", "?embed#")}" title="PFA Lab" width="100%" height="720"></iframe>`;
  return (
    <>
      {link.is_long && (
        <Notice tone="warning">
          This link has {formatCount(link.url.length)} characters, and some mail and chat programs truncate
          links of that length. A run file is more reliable.
        </Notice>
      )}
      {location.protocol === "file:" ? (
        <Notice tone="warning">
          This link points to a file on this computer. Other people can paste it into the sample editor of
          their own copy of PFA Lab, or you can send them a run file.
        </Notice>
      ) : (
        <details>
          <summary>Embed it in a course page</summary>
          <CopyField label="HTML to embed" text={iframeHtml} />
        </details>
      )}
    </>
  );
}

function ContentList({
  snapshot,
  includesColumns,
  isExample,
}: {
  snapshot: Snapshot;
  includesColumns: boolean;
  isExample: boolean;
}): JSX.Element {
  const { included, omitted } = describeContents(snapshot, includesColumns);
  const sampleDescription = isExample
    ? "the name of the built-in example"
    : "the sample's strings and their counts";
  const hasUserData =
    !isExample ||
    snapshot.importedModel ||
    snapshot.fields.some(({ link }: SharedField): boolean => !!link.mayContainColumns);
  return (
    <div class="share-contents">
      <p>
        {hasUserData && <strong>The link contains your data, and anyone who has it can read it. </strong>}
        It opens this screen, and holds:
      </p>
      <ul aria-label="Contents of the link">
        {[sampleDescription, ...included].map(
          (description: string): JSX.Element => (
            <li key={description}>{description}</li>
          ),
        )}
      </ul>
      {omitted.length > 0 && <p class="hint">Without the columns, it omits {omitted.join(", and ")}.</p>}
    </div>
  );
}

function ShareOptions({ snapshot }: { snapshot: Snapshot }): JSX.Element {
  const [includesColumns, setIncludesColumns] = useState(false);
  const query = useQuery(async (): Promise<SharedResult> => {
    const handle = await shareSnapshot(snapshot, includesColumns);
    const link = await handle.toLink(getSiteUrl()).catch((error: Error): Error => error);
    return { handle, link, includesColumns };
  }, [includesColumns]);
  // A result for the other choice must never be copied or saved.
  const sharedResult = query.value?.includesColumns === includesColumns ? query.value : undefined;
  const [link, linkError] =
    sharedResult?.link instanceof Error ? [undefined, sharedResult.link] : [sharedResult?.link, undefined];
  const saveRunFile = async (): Promise<void> => {
    const name = snapshot.sample.source.name.replace(/\.\w+(\.gz)?$/, "");
    if (sharedResult) downloadFile(`${name}.run.json`, await sharedResult.handle.toRunFile());
  };
  const isTooLarge = getErrorCode(linkError) === "too-large-for-link";
  const isExample = link ? !link.contains_sample : snapshot.sample.source.example !== undefined;
  return (
    <>
      {link && <CopyField label="Link" text={link.url} autoCopy />}
      {isTooLarge && (
        <Notice tone="warning">This data is too large for a link. Share it as a run file instead.</Notice>
      )}
      {(query.error || (linkError && !isTooLarge)) && (
        <Notice tone="error">{query.error ?? linkError?.message}</Notice>
      )}
      {!sharedResult && !query.error && <p class="hint">Creating the link…</p>}
      <ContentList snapshot={snapshot} includesColumns={includesColumns} isExample={isExample} />
      {hasOptionalColumns(snapshot) && (
        <Checkbox
          label="Include case ids and other columns"
          checked={includesColumns}
          onChange={setIncludesColumns}
        />
      )}
      {link && <LinkDetails link={link} />}
      {snapshot.run && snapshot.run.status !== "finished" && (
        <Notice>The run has not finished. It is shared up to the model that is displayed now.</Notice>
      )}
      <div class="share-file">
        <Button
          icon="download"
          variant={linkError ? "primary" : undefined}
          disabled={!sharedResult}
          onClick={(): void => void saveRunFile().catch(showError)}
        >
          Save a run file
        </Button>
        <span class="hint">
          The file holds the same as the link, at any size. Drop it on this page to open it.
        </span>
      </div>
    </>
  );
}

export function ShareDialog({ onClose }: { onClose: () => void }): JSX.Element {
  // Capture the screen once, so that a run in progress does not change the link while the user copies it.
  const [snapshot] = useState(captureSnapshot);
  const unavailableMessage = importedModel.value
    ? "This model came from a file, and no sample is open. Use Export to save the model."
    : "There is nothing to share yet. Open a sample first.";
  return (
    <Dialog title="Share this run" onClose={onClose}>
      {snapshot ? <ShareOptions snapshot={snapshot} /> : <p>{unavailableMessage}</p>}
    </Dialog>
  );
}
