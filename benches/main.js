// The benchmarks. Usage: `npm run bench -- SUITE... [OPTIONS]`; see docs/performance.md. Run them on an idle machine.

import { parseArgs } from "node:util";
import { exitWithError } from "../scripts/shell.js";
import { benchmarkAccuracy } from "./accuracy.js";
import { benchmarkAccuracyAgainstTime } from "./accuracy-time.js";
import { benchmarkLabelledLog, benchmarkMutations } from "./anomalies.js";
import { benchmarkAnswers } from "./answers.js";
import { benchmarkCalibration } from "./calibration.js";
import { benchmarkCompact } from "./compact.js";
import { BrowserEngine, NativeEngine } from "./engines.js";
import { benchmarkFigures } from "./figures.js";
import { benchmarkReading } from "./reading.js";
import { benchmarkRealData } from "./real-data.js";
import { benchmarkScaling } from "./scaling.js";
import { benchmarkBaumWelch, benchmarkGibbs, benchmarkMerging, benchmarkScoring } from "./speed.js";

const SUITES = {
  accuracy: benchmarkAccuracy,
  gibbs: benchmarkGibbs,
  "baum-welch": benchmarkBaumWelch,
  merging: benchmarkMerging,
  scoring: benchmarkScoring,
  race: benchmarkAccuracyAgainstTime,
  figures: benchmarkFigures,
  compact: benchmarkCompact,
  real: benchmarkRealData,
  reading: benchmarkReading,
  scaling: benchmarkScaling,
  calibration: benchmarkCalibration,
  answers: benchmarkAnswers,
  hdfs: benchmarkLabelledLog,
  mutations: benchmarkMutations,
};
const PAUTOMAC_SUITES = ["accuracy", "gibbs", "baum-welch", "merging", "scoring", "race"];
const DEFAULT_SUITES = ["accuracy", "gibbs", "baum-welch", "merging", "scoring"];

const USAGE = `Usage: npm run bench -- [SUITE...] [OPTIONS]

Suites: ${Object.keys(SUITES).join(", ")}. Default: ${DEFAULT_SUITES.join(", ")}.

  --data DIR         PAutomaC problems (N.pautomac.train, .test, _solution.txt, _model.txt); required by ${PAUTOMAC_SUITES.join(", ")}
  --problems 1,3     only these problems
  --learners LIST    for accuracy, scaling, calibration, hdfs and mutations, such as "bayes-merge,auto effort=thorough"
  --engines LIST     for accuracy, compact and scaling: browser, native or browser,native (the default)
  --samples LIST     for real, answers, compact, calibration and mutations: sample files; for hdfs: the normal and the labelled file
                     figures takes these files, or every file in --data
  --by CONDITION     for answers: the first group (default: "Age>=75")
  --scenarios REGEX  for calibration: only the rows whose names match
  --baseline PATH    for reading, compact, hdfs and mutations: another pfalab executable to compare with
  --treba PATH       the treba executable; a peer whose path is not given is skipped
  --flexfringe PATH  the FlexFringe executable, with ini/alergia.ini in its directory
  --aalpy PYTHON     a Python interpreter that has AALpy installed
  --baselines FILE   for race: a TSV with the columns problem and flexfringe_alergia_score
  --plot FILE        for race: the path of the SVG to write`;

const OPTION_NAMES =
  "data problems learners engines samples by scenarios baseline treba flexfringe aalpy baselines plot".split(
    " ",
  );
const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    ...Object.fromEntries(OPTION_NAMES.map((name) => [name, { type: "string" }])),
    help: { type: "boolean" },
  },
});
const suites = positionals.length ? positionals : DEFAULT_SUITES;
const needsData = suites.some((suite) => PAUTOMAC_SUITES.includes(suite));
if (options.help || suites.some((suite) => !(suite in SUITES)) || (needsData && !options.data))
  exitWithError(USAGE);

const browser = new BrowserEngine();
const native = new NativeEngine();
const engines = [browser, native].filter(({ name }) => (options.engines ?? "browser,native").includes(name));
try {
  for (const suite of suites) await SUITES[suite]({ ...options, browser, native, engines });
} finally {
  await browser.close();
}
