import { expect, test } from "./fixture.js";
import { runPfalab } from "./native.js";

const PAIRS = "s1,open\ns2,open\ns1,read\ns2,close\ns1,close\ns3,open\n";
const LOG = `case,activity,who\n${Array.from({ length: 60 }, (_, row) => `${row % 20},${"abc"[row % 3]},r${row % 7}`).join("\n")}`;

function createFile(name, content) {
  return { name, mimeType: "application/octet-stream", buffer: Buffer.from(content, "latin1") };
}

function selectFile(page, file) {
  return page.locator(".sidebar input[type=file]").first().setInputFiles(file);
}

async function openOptions(page) {
  await page
    .locator(".sidebar")
    .getByRole("button", { name: /how it is read|Reading/ })
    .click();
  return page.getByRole("dialog");
}

function getSummary(page) {
  return page.locator(".sidebar .parse-summary").first();
}

test("an ambiguous file shows its readings side by side, and one click opens it", async ({ lab, page }) => {
  await lab.openPage();
  const previousSummary = await getSummary(page).textContent();
  await selectFile(page, createFile("pairs.csv", PAIRS));
  const candidates = page.getByRole("dialog").locator(".candidate-reading");
  await expect(candidates).toHaveText([/Cases in column 1.*3 strings/, /Every field is a symbol.*6 strings/]);
  const [firstBox, secondBox] = await Promise.all([0, 1].map((index) => candidates.nth(index).boundingBox()));
  expect(firstBox.y).toBe(secondBox.y);
  await expect(getSummary(page)).toHaveText(previousSummary);
  await lab.expectAccessible();

  await candidates.first().getByRole("button").click();
  await expect(page.getByRole("dialog")).toBeHidden();
  await expect(getSummary(page)).toContainText("3 strings over 3 symbols, grouped by column 1");
  await lab.waitForRun();
  await page.reload();
  await expect(getSummary(page)).toContainText("grouped by column 1");
});

test("pasted text is read by its form, or offers its readings", async ({ lab, page }) => {
  await lab.openPage();
  await lab.editor.fill("open read close 42\nopen close 12\nopen write close 7");
  await page.getByRole("button", { name: "The number is a count" }).click();
  await expect(getSummary(page)).toContainText("61 strings over 4 symbols");

  await lab.pasteSample("apple banana cherry date elder fig");
  await page.getByRole("button", { name: "Take each word as a string" }).click();
  await expect(getSummary(page)).toContainText("6 strings");

  await lab.pasteSample("id,t1,t2,t3,t4\n1,a,a,b,NA\n2,b,NA,a,a");
  await expect(getSummary(page)).toContainText("4 time steps");
  const dialog = await openOptions(page);
  await dialog.getByLabel("First time step").selectOption("t2");
  await expect(getSummary(page)).toContainText("3 time steps in the columns “t2” to “t4”");
  await dialog.getByLabel("Missing values").selectOption("keep");
  await expect(dialog.locator(".preview li").first()).toHaveText("1abNA");
  await page.keyboard.press("Escape");

  await lab.pasteSample("a+b\nb+a+a\nc");
  await (await openOptions(page)).getByLabel("Split at").selectOption({ label: "Other text" });
  await dialog.getByLabel("Separator", { exact: true }).fill("+");
  await page.keyboard.press("Tab");
  await expect(getSummary(page)).toContainText("3 strings over 3 symbols, one per line, split at “+”");
});

test("workbooks, other encodings and empty files open or explain themselves", async ({ lab, page }) => {
  await lab.openPage();
  await lab.openFile("tests/fixtures/reading/log.xlsx");
  await expect(getSummary(page)).toContainText("2 strings over 3 symbols, grouped by case");

  await selectFile(page, createFile("empty.txt", ""));
  await expect(page.getByRole("alert")).toContainText("the file is empty");

  await selectFile(page, createFile("log.csv", "case;activity\n1;Prüfung\n1;Schließen"));
  await page.getByRole("button", { name: "The encoding windows-1252" }).click();
  await expect(page.locator(".sidebar .preview")).toHaveText([/PrüfungSchließen/]);

  const xes =
    '<log version="1"><trace><event><string key="task" value="a"/><string key="who" value="r"/></event></trace></log>';
  await selectFile(page, createFile("log.xes", xes));
  await page.getByRole("dialog").getByLabel("Activity column").selectOption("who");
  await expect(getSummary(page)).toContainText("named by who");
});

test("a second sample is read with the options of the first", async ({ lab, page }) => {
  await lab.openPage();
  await lab.openFile(createFile("log.csv", LOG));
  await (await openOptions(page)).getByLabel("Activity column").selectOption("who");
  await expect(getSummary(page)).toContainText("named by who");
  await page.keyboard.press("Escape");
  await lab.selectTab("Compare");
  await page.getByText("Two samples", { exact: true }).click();
  await page.locator(".second-sample input[type=file]").setInputFiles(createFile("log.csv", LOG));
  await expect(page.locator(".second-sample")).toContainText("named by who");

  await page.locator(".second-sample").getByRole("button", { name: "Change the strings" }).click();
  await page.locator(".second-sample textarea").fill("x y r1");
  await page.getByRole("button", { name: "Use these strings" }).click();
  await expect(page.locator(".second-sample .notice").first()).toContainText(
    "Most symbols of this sample (2 of 3)",
  );

  const modelFile = await page.evaluate(async (log) => {
    const { core, learnModel } = globalThis.pfalab;
    const sample = await core.readSample(new Blob([log]), { activity_columns: ["who"] });
    const { model } = await learnModel(sample, { learner: "alergia", settings: {}, seed: 1 });
    return new TextDecoder().decode(await model.file()).trim();
  }, LOG);
  expect(modelFile).toContain('"reading":{');
  expect(modelFile).toBe(
    runPfalab(["learn", "-", "--learner", "alergia", "--activity-column", "who", "-o", "-"], LOG),
  );
});
