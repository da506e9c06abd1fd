import type { JSX, TargetedEvent } from "preact";
import { useState } from "preact/hooks";
import { Button, Dialog, Field, Menu, MenuHeading, MenuItem } from "../../components/controls";
import { showError, showMessage, source, workId, workName } from "../../state";
import { clearStoredWork, recentWorks, refreshRecentWorks } from "../../storage/autosave";
import { openRecentWork } from "../../storage/navigation";
import type { WorkSummary } from "../../storage/summary";
import { describeWork } from "./description";

const DATE_TIME_FORMAT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });
const MAX_NAME_LENGTH = 100;

function renderWork(work: WorkSummary): JSX.Element {
  const timeText = work.id === workId.value ? "open now" : DATE_TIME_FORMAT.format(work.saved);
  return (
    <MenuItem
      key={work.id}
      hint={`${describeWork(work)} · ${timeText}`}
      onSelect={(): void => void openRecentWork(work.id).catch(showError)}
    >
      {work.name ?? work.sourceName}
    </MenuItem>
  );
}

function NameDialog({ onClose }: { onClose: () => void }): JSX.Element {
  const saveName = (event: TargetedEvent<HTMLFormElement>): void => {
    event.preventDefault();
    workName.value = String(new FormData(event.currentTarget).get("name")).trim() || undefined;
    // Without this request, a browser that is short of space may delete the site's storage.
    if (workName.value) navigator.storage?.persist?.().catch((): void => {});
    onClose();
  };
  return (
    <Dialog title="Name this work" onClose={onClose}>
      <form class="stack" onSubmit={saveName}>
        <Field
          label="Name"
          help="Named work stays under Recent until you remove its name or clear the stored work."
        >
          <input
            name="name"
            autofocus
            onFocus={(event: TargetedEvent<HTMLInputElement>): void => event.currentTarget.select()}
            maxLength={MAX_NAME_LENGTH}
            defaultValue={workName.peek() ?? source.peek().name}
          />
        </Field>
        <div class="row">
          <Button type="submit" variant="primary">
            Save
          </Button>
          <Button onClick={onClose}>Cancel</Button>
        </div>
      </form>
    </Dialog>
  );
}

function ClearStorageDialog({ onClose }: { onClose: () => void }): JSX.Element {
  const showConfirmation = (): void =>
    showMessage({
      topic: "action",
      tone: "success",
      text: "Nothing is stored in this browser now. The current work will be stored again if you change it.",
    });
  const confirmClear = (): void => {
    onClose();
    clearStoredWork().then(showConfirmation, showError);
  };
  return (
    <Dialog title="Clear stored work?" onClose={onClose}>
      <p>
        This deletes every sample and model that PFA Lab has stored in this browser, including named work. It
        cannot be undone.
      </p>
      <div class="row">
        <Button variant="primary" onClick={confirmClear}>
          Delete all
        </Button>
        <Button onClick={onClose}>Cancel</Button>
      </div>
    </Dialog>
  );
}

/** Lists each example once, and omits work whose sample is empty. */
function isListed(work: WorkSummary, index: number, works: WorkSummary[]): boolean {
  if (work.group === "unreadable") return work.preview !== "";
  const isSameExample = (other: WorkSummary): boolean =>
    other.group === "example" && other.sourceName === work.sourceName;
  return work.group !== "example" || works.findIndex(isSameExample) === index;
}

export function RecentMenu(): JSX.Element {
  const [dialog, setDialog] = useState<"name" | "clear">();
  const closeDialog = (): void => setDialog(undefined);
  const { named = [], unnamed = [] } = Object.groupBy(
    recentWorks.value.filter(isListed),
    ({ group }: WorkSummary): string => (group === "named" ? "named" : "unnamed"),
  );
  return (
    <>
      <Menu label="Recent" onOpen={refreshRecentWorks}>
        <MenuItem onSelect={(): void => setDialog("name")}>
          {workName.value ? "Rename this work…" : "Name this work…"}
        </MenuItem>
        <hr />
        {named.length > 0 && <MenuHeading>Named work</MenuHeading>}
        {named.map(renderWork)}
        {unnamed.length > 0 && <MenuHeading>Stored in this browser</MenuHeading>}
        {unnamed.map(renderWork)}
        {named.length + unnamed.length === 0 && <MenuHeading>No stored work</MenuHeading>}
        <hr />
        <MenuItem onSelect={(): void => setDialog("clear")}>Clear stored work…</MenuItem>
      </Menu>
      {dialog === "name" && <NameDialog onClose={closeDialog} />}
      {dialog === "clear" && <ClearStorageDialog onClose={closeDialog} />}
    </>
  );
}
