// Builds the contents of the npm package, for `npm pack` and for an install from git.

import { realpathSync } from "node:fs";
import { projectRoot, runCommand } from "./shell.js";

// npm also runs this script after installing the checkout's own dependencies, which must not start a build.
const isPacking = ["pack", "publish"].includes(process.env.npm_command);
const isCheckoutInstall = realpathSync(process.env.INIT_CWD ?? projectRoot).startsWith(
  realpathSync(projectRoot),
);
if (isPacking || !isCheckoutInstall) runCommand("npm", "run", "--silent", "build");
